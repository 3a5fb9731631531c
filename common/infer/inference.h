// Tests and intervals. Infinite degrees of freedom stand for the normal distribution.
#pragma once

// A probability, with its logarithm for where it is too small for a double. NaN if undefined.
typedef struct {
    double value, log_value;
} PValue;

typedef struct {
    double statistic;
    PValue p;
    double low, high;
} Inference;

// How many standard errors lie on each side, in an interval of that level.
double quantile_for(double level, double degrees);

Inference infer(double estimate, double standard_error, double degrees);
PValue f_tail(double statistic, double model_degrees, double residual_degrees);
