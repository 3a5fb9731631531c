// X'WX, in two parts. The dense columns' is small, so each thread sums its own. The levels' part
// is large and sparse, so rows add to the one total, in their turn.
#pragma once

#include "family/rows.h"
#include "sums/triangle.h"

// Without `exact`, the sums have the precision of doubles only, and cost about half.
void gram_add_dense(Triangle *gram, const RowLayout *layout, const Rows *rows, const double *weight,
                    bool exact, Buffer *scratch);
void gram_add_levels(Triangle *gram, const RowLayout *layout, const Rows *rows,
                     const double *weight, bool exact, Buffer *scratch);

// The same for any matrix. `weight` may be NULL.
void gram_add_matrix(Triangle *gram, const Matrix *x, const double *weight, bool exact,
                     Buffer *scratch);
