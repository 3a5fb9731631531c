// The covariance of a fit in which some terms were held at the estimates of an earlier one. Theirs
// is the earlier fit's. The others have their own, given those, and what they take on by following.
#pragma once

#include "fit/fit.h"

typedef struct {
    const bool *is_held; // by column
    Fit *fit;            // the earlier one; zeroed if nothing is held
    double unit_weight;  // of its rows
} HeldTerms;

// `fit` has the errors of the terms that were not held, and `factor` is of their part of `hessian`.
void held_terms_add_errors(const HeldTerms *held, const Problem *problem, const Triangle *hessian,
                           const Cholesky *factor, Fit *fit);

// Beside absorbed levels, only the held terms have errors. Takes over their root.
void held_terms_take_errors(const HeldTerms *held, Fit *fit);
