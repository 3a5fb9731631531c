// Sandwich covariances, as R's sandwich package defines them (Zeileis, 2004 and 2006; Zeileis,
// Koell and Graham, 2020).
#pragma once

#include "fit/problem.h"

// Sets fit->root from the estimates, and the factor of X'WX or of the Hessian.
bool robust_covariance(const Problem *problem, const Cholesky *bread, Fit *fit, Error *error);
