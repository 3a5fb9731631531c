// What Newton's method adds to the log-likelihood. Zeroed, a prior is flat.
#pragma once

#include "fit/penalty.h"

typedef struct Newton Newton;
typedef struct Prior Prior;

struct Prior {
    // The elastic net, which has corners, and so is left to the Hessian's step; or NULL.
    const Penalty *penalty;

    // A smooth part; both may be NULL. The first gives minus its logarithm at newton->trial, whose
    // pass has just been made. If that point is accepted, the second adds to the pass's gradient.
    double (*value)(const Prior *prior, Newton *newton);
    bool (*add_gradient)(const Prior *prior, Newton *newton, Error *error);
    void *context;

    // The smooth part curves, and the Hessian lacks that, so it must be learnt from the steps.
    bool has_hidden_curvature;

    // A step may leave a row with no curvature and yet far from its best, so steps are kept short.
    bool needs_short_steps;
};

static inline bool prior_is_flat(const Prior *prior)
{
    return !prior->penalty && !prior->value;
}
