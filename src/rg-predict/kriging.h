// The missing values of a series of residuals, estimated from those around them.
#pragma once

#include <stddef.h>

// `residuals` are NaN where missing, and one at least is not. `estimates` gets a value for each
// row, which tends to 0 far from any residual.
void krige(const double *residuals, size_t count, double *estimates);
