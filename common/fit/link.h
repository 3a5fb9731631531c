// From coefficients to each row's residual and curvature: the derivatives of its log-likelihood
// in each equation's linear predictor.
#pragma once

#include "fit/problem.h"

// Arrays of rows->stride. One for each equation, or for each pair e >= f at pair_number(e, f).
typedef struct {
    double *eta, *residual, *curvature;
    double *spare; // equations + 3 more, for the caller
    double loss;   // of a logistic model
    Buffer memory;
} Link;

static inline size_t pair_number(size_t e, size_t f)
{
    return triangle_start(e) + f;
}

void link_rows(Link *link, const Problem *problem, const Rows *rows, const double *b, bool exact);

// The linear predictors alone, one equation after another.
void link_predictors(const Problem *problem, const Rows *rows, const double *b,
                     const double *offset, bool exact, double *out);

// Each row's place among the classes.
void link_classes(const Problem *problem, const Rows *rows, double *out);

// Class probabilities from linear predictors; a first class without an equation has 0. `sums`
// gets the log of each row's normaliser, and `out` one array for each class.
void softmax(const double *eta, size_t equations, size_t classes, const Rows *rows, double *out,
             double *sums);

// Lays the X'WX of each pair of equations out as one matrix.
void join_pairs(Triangle *whole, const Triangle *pairs, size_t equations, size_t width);
