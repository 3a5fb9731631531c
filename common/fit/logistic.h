// The parts of a logistic fit that shards and tests use on their own.
#pragma once

#include "fit/descent.h"
#include "fit/pass.h"

typedef struct {
    const Problem *problem;
    bool exact;
    Pass pass;
} CrossEntropy;

// The mean cross-entropy, for gradient descent. Free `state->pass` afterwards.
Objective logistic_objective(CrossEntropy *state);

// A rough fit that always exists, under a weak ridge, for every coefficient. It uses a share of
// the rows if they are many. The caller frees it.
double *logistic_rough_fit(const Problem *problem, const Selection *selection);
