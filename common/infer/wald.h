// Wald's test that several coefficients are all 0, from a fit's own covariance.
#pragma once

#include "fit/fit.h"

// b' inverse(V) b for the coefficients listed, less the same for the first `left_out` of them: the
// test of the others in a model without those. NaN if their covariance is unknown or singular.
// `condition` is that of the fit's X'WX, which tells a singular one from a merely narrow one.
double wald_chi_squared(const Fit *fit, const size_t *numbers, size_t count, size_t left_out,
                        double condition);

// The F statistic for every estimated coefficient but the bias; NaN if it cannot be had.
double wald_test_of_slopes(const Fit *fit, double condition);
