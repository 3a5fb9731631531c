// The missing values of a series of residuals, estimated from those around them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double estimate; // tends to 0 far from any residual
    double variance; // of the estimate's error, within the series
    double unknown;  // that variance's share of the series' own: from near 0, to 1 far from any
} Kriged;

// `residuals` are NaN where missing, and one at least is not. `results` start zeroed, and only
// the missing rows get one.
void krige(const double *residuals, size_t count, bool with_variances, Kriged *results);
