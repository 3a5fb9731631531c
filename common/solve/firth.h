// Firth's fit (1993): the maximum of the likelihood times the root of the Hessian's determinant.
#pragma once

#include "solve/newton.h"

// From a Newton that has just been started, which is left at the maximum.
bool firth_run(Newton *newton, Error *error);
