// Where Newton's method begins. A guess costs less than the passes that it saves, and never
// decides anything: convergence and separation are judged on all the rows.
#pragma once

#include "fit/selection.h"

// Each returns every coefficient, for the caller to free.

// The biases that are right where nothing else matters.
double *start_plainly(const Problem *problem);

// A rough fit that always exists, under a weak ridge. It uses a share of the rows if they are many.
double *start_roughly(const Problem *problem, const Selection *selection);

// The best guess for the size and shape of the problem, or NULL if none would pay.
double *start_cheaply(const Problem *problem, const Selection *selection);

static inline double class_weight(const Problem *problem, size_t place)
{
    return problem->sums->classes[problem->classes[place]].weight.hi;
}
