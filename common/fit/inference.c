#include "fit/inference.h"

#define MATHLIB_STANDALONE
#include <Rmath.h>

double quantile_for_95(double degrees)
{
    return degrees > 0 ? qt(0.975, degrees, 1, 0) : NAN;
}

Inference infer(double estimate, double standard_error, double degrees)
{
    if (isnan(standard_error) || !(degrees > 0))
        return (Inference){NAN, NAN, NAN, NAN};
    double statistic = estimate / standard_error, half = quantile_for_95(degrees) * standard_error;
    return (Inference){statistic, 2 * pt(-fabs(statistic), degrees, 1, 0), estimate - half,
                       estimate + half};
}

double f_tail(double statistic, double model_degrees, double residual_degrees)
{
    return model_degrees > 0 && residual_degrees > 0
               ? pf(statistic, model_degrees, residual_degrees, 0, 0)
               : NAN;
}
