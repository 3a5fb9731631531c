// Where Newton's method begins. A guess costs less than the passes that it saves, and never
// decides anything: convergence and separation are judged on all the rows.
// Each function returns every coefficient, for the caller to free.
#pragma once

#include "fit/pass.h"
#include "fit/selection.h"

// The biases that are right where nothing else matters.
double *start_plainly(const Problem *problem);

// A rough fit that always exists, under a weak ridge. It uses a share of the rows if they are many.
double *start_roughly(Passes *passes, const Selection *selection, const double *plain_start);

// The best guess for the size and shape of the problem, or NULL if none would pay.
double *start_cheaply(Passes *passes, const Selection *selection, const double *plain_start);
