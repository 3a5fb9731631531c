// The fit of any family by maximum likelihood: chooses the prior, the start and the errors.
#pragma once

#include "fit/fit.h"

bool likelihood_fit(const Problem *problem, Fit *fit, Error *error);
