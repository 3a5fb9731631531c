// Gradient descent, on any mean loss.
#pragma once

#include "fit/selection.h"

typedef struct {
    // The loss at `b`, and its gradient for every coefficient.
    bool (*at)(void *context, const double *b, double *loss, double *gradient, Error *error);
    void *context;
    double curvature; // the Hessian is at most this times X'WX / sum(W)
} Objective;

// Starts from 0, and sets the estimates and the count of iterations.
bool descend_gradient(const Problem *problem, const Selection *selection,
                      const Objective *objective, Fit *fit, Error *error);

// Whether a Newton step, which would lower the loss by `gain`, would be lost in rounding.
static inline bool descent_has_converged(double gain, double loss_scale)
{
    return gain <= 1e-14 * loss_scale;
}
