// A large Cholesky factor in plain doubles, some fifty times as fast, where that loses little.
#pragma once

#include "sums/cholesky.h"

// Fills the rows of a factor that has its index and its empty lists; or returns false, with the
// rows still empty, if the matrix is small, is sparse, or has a condition above the one allowed.
bool rounded_factor(Cholesky *factor, const Triangle *a, const double *ridge,
                    double allowed_condition);
