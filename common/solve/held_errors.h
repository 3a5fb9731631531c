// The covariance of a fit in which some terms were held at the limit: see limit.h. Theirs is the
// limit's. The others have their own, given those, and what they take on by following them.
#pragma once

#include "solve/limit.h"

typedef struct {
    const Limit *limit;
    const Triangle *hessian; // of all the coefficients, with any priors
    const Cholesky *factor;  // of those that were not held
    const size_t *places;    // in the Hessian, of each held column
} HeldTerms;

// `fit` is numbered as the Hessian is, and has the errors of the terms that were not held.
void held_terms_add_errors(const HeldTerms *terms, Fit *fit);

// The same for fit->bread, which is for rows of this mean weight.
void held_terms_add_bread(const HeldTerms *terms, double unit_weight, Fit *fit);
