// Derivatives of terms, as terms.
#pragma once

#include "term/term.h"

// With respect to `variable`, which may be any part of the term. NULL stands for 0. The caller
// frees it.
Term *term_derivative(const Term *term, const Term *variable);

// Whether a small change in that argument can change the call: not so for floor(x) or x>5.
bool is_smooth_in(const Term *call, size_t place);
