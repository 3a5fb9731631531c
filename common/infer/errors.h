// Standard errors of every kind. The sandwiches are as R's sandwich package defines them (Zeileis,
// 2004 and 2006; Zeileis, Koell and Graham, 2020), but beside a category they count rows and
// coefficients as fixest does: see effective_sample.h.
#pragma once

#include "infer/effective_sample.h"

// Sets fit->errors from what was asked for, and returns whether the fit is to have any.
bool errors_choose(const Problem *problem, Fit *fit);

// Sets the root and the standard errors, of the kind in fit->errors, from the estimates and the
// factor of X'WX or of the Hessian. `prior` is information to be added to any meat, or NULL.
bool errors_find(const Problem *problem, const Cholesky *factor, const Triangle *prior, Fit *fit,
                 Error *error);

// The same for a problem whose rows stand for those of another, of which the sample was taken.
bool errors_find_for_sample(const Problem *problem, const Cholesky *factor, const Triangle *prior,
                            const EffectiveSample *sample, Fit *fit, Error *error);
