// The standard errors of the columns that are not absorbed.
#pragma once

#include "absorb/absorption.h"

// Of the kind in fit->errors. The absorption must hold X'WX, or the Hessian at the estimates. The
// fit is left without a covariance, since that of the levels is not known.
bool absorbed_errors(const Absorption *absorption, Fit *fit, Error *error);
