// Gradient descent, on any mean loss.
#pragma once

#include "fit/selection.h"

typedef struct Objective Objective;
struct Objective {
    // The loss at `b`, and its gradient for every coefficient.
    bool (*at)(const Objective *objective, const double *b, double *loss, double *gradient,
               Error *error);
    const Problem *problem;
    void *context;
};

// Starts from 0, and sets the estimates and the count of iterations.
bool descend_gradient(const Objective *objective, const Selection *selection, Fit *fit,
                      Error *error);

// Whether a Newton step from here would lower the loss by no more than its rounding.
bool descent_has_converged(const Cholesky *hessian, const DoubleDouble *gradient,
                           double loss_scale);
