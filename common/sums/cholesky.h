// A = L L' in double-double, for chosen rows and columns of A, leaving out those that are aliased.
#pragma once

#include <stdbool.h>

#include "sums/triangle.h"

// With b the regression of column j on the kept columns before it, j is aliased where
// |residual| < RANK_TOLERANCE (|x_j| + sum |b_k| |x_k|): that is, within the rounding of its data.
// It keeps NIST's Filip (3e-10) and timestamps, and drops end - start on offsets of 1e9 (3e-17).
#define RANK_TOLERANCE 1e-14

// A row of a lower triangle, without its leading zeros: cells[0] is in column `first`.
typedef struct {
    size_t first;
    DoubleDouble *cells;
} SkylineRow;

typedef struct {
    size_t count, rank;
    size_t *index; // for each place, its row of A
    bool *kept;
    SkylineRow *lower, *inverse; // L, and its inverse; the columns of aliased places are 0
    double condition;            // by how much errors in A may grow
    double log_determinant;
    bool is_rounded; // it was found in plain doubles: see rounded_factor.h
} Cholesky;

// `ridge`, indexed as A is, is added to the diagonal unless NULL. Leading zeros cost nothing, so
// put a large diagonal block first. Replaces what `factor` held; zeroed, it holds nothing.
void cholesky_factor(Cholesky *factor, const Triangle *a, const double *ridge, const size_t *index,
                     size_t count);

// The same, for a matrix that was itself summed in plain doubles, and has no more digits to lose.
void cholesky_factor_roughly(Cholesky *factor, const Triangle *a, const double *ridge,
                             const size_t *index, size_t count);

// For columns from which others have been eliminated. `norms`, indexed as A is, are their lengths
// from before that, by which their rank is judged; or NULL.
void cholesky_factor_reduced(Cholesky *factor, const Triangle *a, const double *norms,
                             const size_t *index, size_t count);
void cholesky_free(Cholesky *factor);

// out = inverse(L) b. `b` is indexed as A is, and `out` by place.
void cholesky_forward(const Cholesky *factor, const DoubleDouble *b, DoubleDouble *out);

// x = inverse(A) b, both indexed as A is. Aliased entries become 0; unchosen ones are not touched.
void cholesky_solve(const Cholesky *factor, const DoubleDouble *b, DoubleDouble *x);

// The same to all the digits of A, even if the factor is rounded. `b` and `x` must not overlap.
void cholesky_solve_exactly(const Cholesky *factor, const Triangle *a, const double *ridge,
                            const DoubleDouble *b, DoubleDouble *x);

static inline DoubleDouble skyline_at(const SkylineRow *rows, size_t i, size_t j)
{
    return j >= rows[i].first && j <= i ? rows[i].cells[j - rows[i].first] : dd(0);
}
