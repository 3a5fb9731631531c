// Some columns, each less its regression on the absorbed levels. By the theorem of Frisch, Waugh
// and Lovell, a fit of those alone has the estimates and the errors of the whole model.
#pragma once

#include "absorb/system.h"
#include "base/error.h"

// For the conjugate gradients. Levels are wrong by about this share, and products by its square;
// each times the condition of the levels' own matrix.
#define FINE_TOLERANCE 1e-11

// Zeroed, it is empty. The columns are numbered as they were listed.
typedef struct {
    size_t count;
    size_t *columns;
    Triangle products;
    double *shift; // for each absorbed place, `count` numbers: what its rows add to each column
    double *norms; // what each column's residual is rounding beside, for the test of rank
} Reduction;

// Replaces what the reduction held. Free it even if this fails.
bool reduction_make(Reduction *reduction, const LevelSystem *system, const size_t *columns,
                    size_t count, double tolerance, Error *error);
void reduction_free(Reduction *reduction);

// Spells a combination of the reduced columns in the whole model's: adds it to `out`, by column.
void reduction_expand(const Reduction *reduction, const LevelSystem *system, const double *shares,
                      double *out);

// Moves the absorbed levels' `values`, which are by place, until they add up to 0 in every row.
bool reduce_to_null_vectors(const LevelSystem *system, PanelEntry *values, Error *error);
