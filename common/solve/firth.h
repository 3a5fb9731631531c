// Firth's prior (1993): the root of the determinant of the Hessian.
#pragma once

#include "solve/newton.h"

// Zeroed, it is ready. It needs a dense Hessian.
typedef struct {
    Cholesky information; // the Hessian's factor, at the point last tried
} Firth;

// It borrows `firth`.
Prior firth_prior(Firth *firth);
void firth_free(Firth *firth);
