// Kriging goes from row to row, so rows that a log lacks are put back first, as missing ones.
#pragma once

#include "kriging.h"

// As krige. `depths` are NaN where they are not known.
void krige_by_depth(const double *residuals, const double *depths, size_t count,
                    bool with_variances, Kriged *results);
