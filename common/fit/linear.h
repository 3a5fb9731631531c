// Least squares from the sums alone.
#pragma once

#include "fit/descent.h"

// The mean squared error, for gradient descent.
Objective linear_objective(const Problem *problem);
