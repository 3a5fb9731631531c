#include "infer/inference.h"

#define MATHLIB_STANDALONE
#include <Rmath.h>
#include <float.h>

// The arguments of R's distribution functions.
enum { UPPER_TAIL = 0, LOWER_TAIL = 1 };
enum { PLAIN = 0, LOGARITHM = 1 };

static const PValue undefined = {NAN, NAN};

double quantile_for(double level, double degrees)
{
    // Each row of a table asks for the same one, which takes microseconds to find.
    static _Thread_local struct {
        double level, degrees, quantile;
    } last;
    if (!(degrees > 0))
        return NAN;
    if (level != last.level || degrees != last.degrees) {
        last.level = level;
        last.degrees = degrees;
        last.quantile = qt((1 + level) / 2, degrees, LOWER_TAIL, PLAIN);
    }
    return last.quantile;
}

static PValue t_tails(double statistic, double degrees)
{
    double value = 2 * pt(-fabs(statistic), degrees, LOWER_TAIL, PLAIN);
    if (!(value < DBL_MIN))
        return (PValue){value, log(value)};
    return (PValue){value, M_LN2 + pt(-fabs(statistic), degrees, LOWER_TAIL, LOGARITHM)};
}

Inference infer(double estimate, double standard_error, double degrees)
{
    if (isnan(standard_error) || !(degrees > 0))
        return (Inference){NAN, undefined, NAN, NAN};
    double statistic = estimate / standard_error;
    double half_width = quantile_for(0.95, degrees) * standard_error;
    return (Inference){statistic, t_tails(statistic, degrees), estimate - half_width,
                       estimate + half_width};
}

PValue f_tail(double statistic, double model_degrees, double residual_degrees)
{
    if (!(model_degrees > 0 && residual_degrees > 0))
        return undefined;
    double value = pf(statistic, model_degrees, residual_degrees, UPPER_TAIL, PLAIN);
    if (!(value < DBL_MIN))
        return (PValue){value, log(value)};
    return (PValue){value, pf(statistic, model_degrees, residual_degrees, UPPER_TAIL, LOGARITHM)};
}
