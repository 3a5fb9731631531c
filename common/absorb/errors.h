// The standard errors of the columns that are not absorbed.
#pragma once

#include "absorb/start.h"
#include "solve/limit.h"

// Of the kind in fit->errors. The absorption must hold X'WX, or the Hessian at the estimates. The
// fit is left without a covariance, since that of the levels is not known. Any columns
// that the limit holds must be among the reduced ones.
bool absorbed_errors(const Absorption *absorption, const Limit *limit, Fit *fit, Error *error);
