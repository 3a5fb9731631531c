// Fits in which the largest categories are absorbed: see choose.h. Each takes the place of the
// family's own fit, where the layout absorbs. Free the fit even if they fail.
#pragma once

#include "fit/fit.h"

// From the sums alone, but for robust errors.
bool absorbed_least_squares(const Problem *problem, Fit *fit, Error *error);

// For a family of one equation.
bool absorbed_likelihood(const Problem *problem, Fit *fit, Error *error);
