#include "unit/depth_step.h"

#include <math.h>

#include "base/memory.h"
#include "number/number.h"

// Half a foot, written in metres to one decimal, is 0.1 or 0.2: a third off. A skipped row is not
// within this.
static const double most_unevenness = 0.4;

// Depths that are so rounded move the mean of ten steps by 7% at most.
static const double least_difference = 1.1;

// A factor of two, less such rounding. The common steps of 0.1 m and half a foot stay within it.
static const double refused_difference = 1.85;

DepthStep depth_step_of(const double depths[STEP_DEPTHS], bool in_metres)
{
    double mean = (depths[STEP_DEPTHS - 1] - depths[0]) / (STEP_DEPTHS - 1);
    for (size_t i = 1; i < STEP_DEPTHS; i++)
        if (!(fabs(depths[i] - depths[i - 1] - mean) < most_unevenness * fabs(mean)))
            return (DepthStep){0};
    return (DepthStep){mean, in_metres};
}

char *depth_step_spelling(DepthStep step)
{
    return string_printf("%.3g%s", step.size, step.in_metres ? " m" : "");
}

DepthStep depth_step_read(Text spelling)
{
    DepthStep step;
    if (!number_read(text_cut(&spelling, ' '), '.', &step.size))
        return (DepthStep){0};
    step.in_metres = text_is(spelling, "m");
    return step;
}

static double factor_between(double a, double b)
{
    return fmax(fabs(a / b), fabs(b / a));
}

// A step of no stated unit may be in feet or in metres, and gets the benefit of the doubt.
static double difference(DepthStep a, DepthStep b)
{
    const double foot = 0.3048;
    if (a.size == 0 || b.size == 0)
        return 1;
    double least = factor_between(a.size, b.size);
    if (!a.in_metres)
        least = fmin(least, factor_between(a.size * foot, b.size));
    if (!b.in_metres)
        least = fmin(least, factor_between(a.size, b.size * foot));
    return least;
}

bool depth_steps_differ(DepthStep a, DepthStep b)
{
    return difference(a, b) > least_difference;
}

bool depth_step_check(DepthStep own, DepthStep other, const char *whose, Error *error)
{
    if (own.size * other.size < 0)
        return fail(
            error,
            "the log runs %s here, but not in %s, so lag and trail would look the other way\n"
            "Turn its rows round, as with (sed -u 1q; tac). If they are right, say --trust=window.",
            own.size < 0 ? "upwards" : "downwards", whose);
    if (difference(own, other) < refused_difference)
        return true;
    return fail(
        error,
        "the depth step is %.3g%s here, but %.3g%s in %s, so a window would span another length\n"
        "Bring the logs to one step with rg-join --match linear. If that does not matter, say --trust=window.",
        fabs(own.size), own.in_metres ? " m" : "", fabs(other.size), other.in_metres ? " m" : "",
        whose);
}
