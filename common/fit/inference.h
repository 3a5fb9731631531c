// Tests and intervals. Infinite degrees of freedom stand for the normal distribution.
#pragma once

typedef struct {
    double statistic, p_value, low, high;
} Inference;

double quantile_for_95(double degrees); // how many standard errors lie on each side
Inference infer(double estimate, double standard_error, double degrees);
double f_tail(double statistic, double model_degrees, double residual_degrees);
