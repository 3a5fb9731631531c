// The figures of a fit by least squares, however it was solved.
#pragma once

#include "fit/fit.h"

void record_total_squares(const Problem *problem, Fit *fit);

// And all that follows from them and the rank.
void record_residual_squares(const Problem *problem, double squares, Fit *fit);

// Whether standard errors are wanted, and can be had.
bool squares_give_errors(const Problem *problem, const Fit *fit);
