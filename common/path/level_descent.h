// Coordinate descent on the centred squares of many levels, without their matrix. Centring fills
// that, but only by one outer product, so it is held as S - u u' with S as sparse as the sums are.
#pragma once

#include "fit/active_set.h"
#include "fit/selection.h"

typedef struct {
    size_t place; // in the selection
    double value;
} SparseEntry;

typedef struct {
    SparseEntry *entries; // the diagonal is the first
    size_t count;
} SparseColumn;

// Zeroed, there is none.
typedef struct {
    size_t count;
    SparseColumn *columns; // S
    double *centring;      // u
} LevelDescent;

// For least squares, whose sums keep their levels apart. Also sets the quadratic's target.
void level_descent_make(LevelDescent *descent, const Problem *problem, const Selection *selection,
                        ActiveSet *set);
void level_descent_free(LevelDescent *descent);

// As active_set_descend, but it never reads the set's matrix.
bool level_descent_run(const LevelDescent *descent, ActiveSet *set, double negligible);
