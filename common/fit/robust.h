// Sandwich covariances, as R's sandwich package defines them (Zeileis, 2004 and 2006; Zeileis,
// Koell and Graham, 2020).
#pragma once

#include "fit/fit.h"
#include "fit/pass.h"

// Sets the root and the standard errors, of the kind in fit->errors, from the estimates and the
// factor of X'WX or of the Hessian.
bool robust_errors(Passes *passes, const Cholesky *bread, Fit *fit, Error *error);
