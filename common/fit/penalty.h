// The elastic net, on the raw columns: sum of l1[j] |b[j]| + l2[j] b[j]^2 / 2.
#pragma once

#include "fit/selection.h"

typedef struct {
    double *l1, *l2; // for each coefficient
    size_t size;
    bool sparse; // some l1 is above 0
} Penalty;

// `l1` and `l2` apply to the summed loss, on numbers scaled to unit deviation.
void penalty_make(Penalty *penalty, const Problem *problem, double l1, double l2);
void penalty_of_problem(Penalty *penalty, const Problem *problem); // the one asked for
void penalty_free(Penalty *penalty);
double penalty_at(const Penalty *penalty, const double *b);

// Moves the selected entries of `b` to the minimum of b'Ab / 2 - target'b + penalty. The others
// must be 0. False if that did not converge.
bool penalty_minimise(const Penalty *penalty, const Triangle *a, const DoubleDouble *target,
                      const Selection *selection, DoubleDouble *b);

bool fail_to_settle_collinear(Error *error);
