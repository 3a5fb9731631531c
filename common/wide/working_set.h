// The lasso on a row system. Few coefficients are not 0, so it is solved on those and on the ones
// most likely to join them, and the rest are then checked (Tibshirani and others, 2012).
#pragma once

#include "wide/row_system.h"

typedef enum { WORKING_SET_SOLVED, WORKING_SET_TOO_LARGE, WORKING_SET_FAILED } WorkingSetOutcome;

// Sets the step from `b` to the minimum of the quadratic and the penalty. With some ridge, more
// coefficients may be nonzero than there are rows, and the set is then too large.
WorkingSetOutcome working_set_step(RowSystem *system, const Penalty *penalty, const double *b,
                                   const double *gradient, double *step);
