// A covariance as its square root: a vector for each coefficient, whose dot products are the
// covariances. The covariance itself would cancel away the digits of a prediction's variance
// where a column has a large offset, such as a timestamp.
#pragma once

#include "family/rows.h"
#include "sums/cholesky.h"

enum { LARGEST_STORED_ROOT = 4 << 20 }; // numbers, in a model's file

// Zeroed, there is none.
typedef struct {
    size_t width;   // a multiple of SPREAD_GROUP
    double *alone;  // each vector's entry in a place that no other has
    double *shared; // the rest of each, `width` apart
} CovarianceRoot;

void root_init(CovarianceRoot *root, size_t coefficients, size_t places);
void root_free(CovarianceRoot *root);

// The root of scale^2 inverse(A).
void root_of_inverse(CovarianceRoot *root, size_t coefficients, const Cholesky *factor,
                     double scale);

// The root of inverse(A) M inverse(A), for the bread A and the meat M.
void root_of_sandwich(CovarianceRoot *root, size_t coefficients, const Cholesky *bread,
                      const Triangle *meat);

// That product itself, for a meat that is a difference, and so may have no root.
void sandwich_product(Triangle *product, size_t coefficients, const Cholesky *bread,
                      const Triangle *meat);

// The root of the part of a matrix that `numbers` lists. Each one's vector has the place that
// `places` gives it, of `size`. False, with no root, if that part is no covariance.
bool root_of_matrix(CovarianceRoot *root, size_t size, const Triangle *matrix,
                    const size_t *numbers, const size_t *places, size_t count);

double root_standard_error(const CovarianceRoot *root, size_t coefficient);

// Adds to `covariance` that of the coefficients listed, in that order.
void root_covariance(const CovarianceRoot *root, const size_t *numbers, size_t count,
                     Triangle *covariance);

// x'Vx for each row x, in the first equation.
void root_variances(const CovarianceRoot *root, const RowLayout *layout, const Rows *rows,
                    double *out, Buffer *scratch);
