// Intervals and tests from the profile of a penalised likelihood (Heinze and Schemper, 2002): each
// coefficient is fixed in turn, and the others fitted again.
#pragma once

#include "solve/newton.h"

// Whether the problem is small enough for that, and its likelihood a true one.
bool profile_is_wanted(const Problem *problem, const Fit *fit);

// The Newton has just found the fit, which has its errors. Sets fit->profile, unless some profile
// cannot be followed. False only if a pass fails.
bool profile_find(Newton *newton, Fit *fit, Error *error);
