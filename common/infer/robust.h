// Sandwich covariances, as R's sandwich package defines them (Zeileis, 2004 and 2006; Zeileis,
// Koell and Graham, 2020).
#pragma once

#include "fit/fit.h"
#include "solve/shrink.h"

// Sets the root and the standard errors, of the kind in fit->errors, from the estimates and the
// factor of X'WX or of the Hessian. The priors of any shrunk levels add to the meat, since their
// residuals are near 0 and would make any error look small.
bool robust_errors(Passes *passes, const Cholesky *factor, const Shrinkage *shrinkage, Fit *fit,
                   Error *error);
