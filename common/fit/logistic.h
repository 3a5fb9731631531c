// The logistic loss, as gradient descent sees it.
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
