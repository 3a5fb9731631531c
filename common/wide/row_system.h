// The quadratic that matches a loss at some coefficients, kept as the rows themselves. Its matrix
// X'CX, where C holds the curvatures, would have more cells than they do.
//
// Vectors here are for columns less their means, so that doubles are enough. Only the biases differ
// from the raw ones.
#pragma once

#include "fit/penalty.h"

// Zeroed, it is empty. It must not be moved.
typedef struct {
    const Problem *problem;
    const Selection *selection;
    size_t size; // of a vector: the problem's coefficients
    bool exact;
    Visit visit; // has all the rows
    Link link;   // their residuals and curvatures
    double *centre;
    uint32_t *factor_of, *level_of; // for each column of a level
    double *eta, *curved;           // room for an array for each equation
    DoubleDouble *projected;
} RowSystem;

// The problem's rows must be one chunk.
bool row_system_init(RowSystem *system, const Problem *problem, const Selection *selection,
                     bool exact, Error *error);
void row_system_free(RowSystem *system);

// Takes the quadratic at `b`, and gives the gradient of the log-likelihood there. That is taken
// from `raw_gradient`, unless it is NULL.
void row_system_move(RowSystem *system, const double *b, const DoubleDouble *raw_gradient,
                     double *gradient);

// Each is for one equation: eta = X x, and out = X'r.
void row_system_combine(const RowSystem *system, const double *x, double *eta);
void row_system_project(const RowSystem *system, const double *r, double *out);

// out = X'CX x.
void row_system_multiply(RowSystem *system, const double *x, double *out);

// `out` is as long as the rows' stride.
void row_system_column(const RowSystem *system, size_t column, double *out);

void row_system_uncentre(const RowSystem *system, double *step);
