// What every fit with absorbed categories starts from: the rank, and which columns are solved for.
#pragma once

#include "absorb/components.h"
#include "absorb/reduction.h"
#include "fit/penalty.h"

// Zeroed, it is empty.
typedef struct {
    const Problem *problem;
    Penalty penalty;    // a ridge, or else zeroed
    LevelSystem system; // of X'WX
    Components components;
    Reduction reduction; // of the columns not absorbed and, for least squares, the target last
    Cholesky factor;     // of those that are not aliased, by their numbers in the reduction
} Absorption;

// Starts the fit: its rank, each coefficient's status, and its test of aliases. Free the absorption
// even if this fails.
bool absorption_start(Absorption *absorption, const Problem *problem, Fit *fit, Error *error);
void absorption_free(Absorption *absorption);

// By how much errors in the sums may grow, in the columns that are not aliased.
double absorption_condition(const Absorption *absorption);

// Factors the first `count` reduced columns, of which none should be aliased. False if one is.
bool absorption_factor_all(Absorption *absorption, size_t count);

// With the reduction's last column as the target, or the gradient, solves the normal equations.
// Adds the solution to `b`, by column, and returns the residual sum of squares.
double absorption_solve(const Absorption *absorption, double *b);
