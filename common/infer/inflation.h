// Variance inflation, generalised to terms of several columns (Fox and Monette, 1992).
#pragma once

#include "sums/root.h"

// `numbers` lists every slope, term by term, and `sizes` says how many each term has. One that has
// none gets NaN. The caller frees the result.
double *variance_inflations(const CovarianceRoot *root, const size_t *numbers, const size_t *sizes,
                            size_t terms);
