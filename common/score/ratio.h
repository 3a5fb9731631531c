// Division for scores, which are undefined where there is nothing to divide by.
#pragma once

#include <math.h>

// NaN, never 0, where the whole is 0.
static inline double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

// A ratio that cannot lie beyond -1 or 1, though rounding may have put it there.
static inline double bounded_ratio(double part, double whole)
{
    double value = ratio(part, whole);
    return fabs(value) > 1 ? copysign(1, value) : value;
}
