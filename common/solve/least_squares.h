// Least squares, from the sums alone but for robust errors.
#pragma once

#include "fit/fit.h"

bool least_squares_fit(const Problem *problem, Fit *fit, Error *error);
