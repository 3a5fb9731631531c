// The fit of any family by maximum likelihood: chooses the start, the solver and the errors.
#pragma once

#include "fit/fit.h"

bool least_squares_fit(const Problem *problem, Fit *fit, Error *error);
bool likelihood_fit(const Problem *problem, Fit *fit, Error *error);

// Two of its parts, for other solvers: the model of the bias and the offset alone, and the
// figures that follow from the losses.
bool likelihood_null_model(const Problem *problem, double *bias, double *loss, Error *error);
void likelihood_record(const Problem *problem, double loss, double null_loss, Fit *fit);
