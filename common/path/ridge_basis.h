// Ridge on one quadratic at many penalties. With the columns scaled by their penalties, every
// solution lies in the space of the target and its products with powers of A. In the basis of that
// space that Lanczos's method builds, A is tridiagonal, so a penalty costs no factor of A (Golub
// and Van Loan, "Matrix computations", section 11.3). The basis grows as smaller penalties need
// it, and at most to A's rank, which is low where columns outnumber rows.
#pragma once

#include "fit/active_set.h"

// Zeroed, it is ready. It holds for as long as A and the target do, and the penalties' ratios.
typedef struct {
    double *scale; // of each coefficient: 1 over the root of its first penalty; 0 if it had none
    double target_length;
    size_t count;
    double **vectors;          // `count` of them, and the next
    double *diagonal, *beside; // the second joins each vector to the next
} RidgeBasis;

// Sets x, to within `negligible` of the least objective; but not the pull. There must be no l1,
// and a coefficient without a penalty must have a column at right angles to the others.
void ridge_basis_solve(RidgeBasis *basis, ActiveSet *set, double negligible);
void ridge_basis_free(RidgeBasis *basis);
