#include "unit/depth_step.h"

#include "base/memory.h"
#include "number/number.h"

// Half a foot, written in metres to one decimal, is 0.1 or 0.2: a third off. A skipped row is not
// within this.
static const double most_unevenness = 0.4;

// Depths that are so rounded move the mean of ten steps by 7% at most.
static const double least_difference = 1.1;

// A factor of two, less such rounding. The common steps of 0.1 m and half a foot stay within it.
static const double refused_difference = 1.85;

// Steps within this factor are the same one, as 0.152 and 0.153 are.
static const double same_step = 1.01;

static int compare_sizes(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static size_t count_same(const double *sorted, size_t first, size_t count)
{
    size_t end = first;
    while (end < count && sorted[end] <= same_step * sorted[first])
        end++;
    return end - first;
}

// Where steps repeat, the rows lie on a grid, and the least of the common steps is that grid's even
// if most of its rows have been left out. Elsewhere the median is typical.
static double typical_size(const double *sorted, size_t count)
{
    size_t commonest = 0;
    for (size_t i = 0; i < count - commonest; i++)
        commonest = larger(commonest, count_same(sorted, i, count));
    if (commonest < larger(3, count / 10) || 2 * commonest > count)
        return sorted[(count - 1) / 2];
    size_t least = 0;
    while (2 * count_same(sorted, least, count) <= commonest)
        least++;
    return sorted[least];
}

// Even steps that were written with few decimals are known better by their mean.
static double mean_if_even(const double *sorted, size_t count, double typical)
{
    double total = 0;
    size_t kept = 0;
    while (kept < count && !depth_step_is_break(sorted[kept], (DepthStep){typical}))
        total += sorted[kept++];
    double mean = total / (double)kept, spread = fmax(mean - sorted[0], sorted[kept - 1] - mean);
    return spread < most_unevenness * mean ? mean : typical;
}

DepthStep depth_step_usual(const double *steps, size_t count, bool in_metres)
{
    size_t upwards = 0, kept = 0;
    for (size_t i = 0; i < count; i++)
        if (steps[i] < 0)
            upwards++;
    double sizes[STEPS_SAMPLED], direction = 2 * upwards > count ? -1 : 1;
    for (size_t i = 0; i < count; i++)
        if (steps[i] * direction > 0)
            sizes[kept++] = fabs(steps[i]);
    qsort(sizes, kept, sizeof *sizes, compare_sizes);
    return (DepthStep){direction * mean_if_even(sizes, kept, typical_size(sizes, kept)), in_metres};
}

bool depth_steps_are_ordered(const double *steps, size_t count, DepthStep usual)
{
    size_t breaks = 0;
    for (size_t i = 0; i < count; i++)
        if (depth_step_is_break(steps[i], usual))
            breaks++;
    return !are_too_many_breaks(breaks, count);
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

// A step of no stated unit may be in feet, but only if that makes the two agree closely: every
// third or fifth row of a log is no change of unit.
static double difference(DepthStep a, DepthStep b)
{
    const double foot = 0.3048, close = 1.05;
    if (a.size == 0 || b.size == 0 ||
        (!a.in_metres && factor_between(a.size * foot, b.size) < close) ||
        (!b.in_metres && factor_between(a.size, b.size * foot) < close))
        return 1;
    return factor_between(a.size, b.size);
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
