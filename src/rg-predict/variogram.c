// Half the mean squared difference of values, by their distance, is fitted by a sum of Matern
// curves with no negative weight. Errors are relative, since the short distances, whose differences
// are the least, decide the ends of a gap (after Cressie 1985, Mathematical Geology 17).
#include "variogram.h"

#include "base/memory.h"
#include "number/quantiles.h"

// Distances are pooled in bins, two to each doubling: 1, 2, 3, 4-5, 6-7, 8-11, ...
enum { BINS = 32, LONGEST_LAG = 16 * LONGEST_SCALE, FEWEST_PAIRS = 3 };

// Differences of exactly 0 would have an infinite weight, and leave kriging nothing to divide by.
static const double least_variance = 1e-8;

typedef struct {
    double pairs, lag, semivariance; // the last two are sums
} Bin;

// Those of the values that are present.
typedef struct {
    double *values;
    size_t *rows, count;
} Samples;

static Samples samples_of(const double *values, size_t count)
{
    Samples samples = {NEW(double, count), NEW(size_t, count), 0};
    for (size_t row = 0; row < count; row++) {
        if (isnan(values[row]))
            continue;
        samples.values[samples.count] = values[row];
        samples.rows[samples.count++] = row;
    }
    return samples;
}

// Core plugs may stand many rows apart.
static double usual_spacing(const Samples *samples)
{
    if (samples->count < 2)
        return 1;
    double *spacings = NEW(double, samples->count - 1);
    for (size_t i = 1; i < samples->count; i++)
        spacings[i - 1] = (double)(samples->rows[i] - samples->rows[i - 1]);
    double median = quantile_in_place(spacings, samples->count - 1, 0.5);
    free(spacings);
    return median;
}

static size_t bin_of(size_t lag)
{
    if (lag == 1)
        return 0;
    size_t doublings = 31 - (size_t)__builtin_clz((unsigned)lag);
    size_t half = (lag >> (doublings - 1)) & 1;
    return 2 * doublings + half - 1;
}

// Pairs each sample with those 1, 2, 3, 4, 6, 9, ... after it.
static void fill_bins(Bin *bins, const Samples *samples, double longest_lag)
{
    for (size_t apart = 1; (double)apart <= longest_lag; apart += larger(1, apart / 2)) {
        for (size_t i = apart; i < samples->count; i++) {
            size_t lag = samples->rows[i] - samples->rows[i - apart];
            if ((double)lag > longest_lag)
                continue;
            double difference = samples->values[i] - samples->values[i - apart];
            Bin *bin = &bins[bin_of(lag)];
            bin->pairs++;
            bin->lag += (double)lag;
            bin->semivariance += difference * difference / 2;
        }
    }
}

// The normal equations of the weights: first the noise's, and then each scale's.
typedef struct {
    double cross[MOST_SCALES + 1][MOST_SCALES + 1], target[MOST_SCALES + 1];
    size_t count;
} Equations;

static void add_point(Equations *equations, const double *scales, double lag, double semivariance)
{
    double x[MOST_SCALES + 1], weight = 1 / fmax(semivariance, least_variance);
    x[0] = weight;
    for (size_t j = 1; j < equations->count; j++)
        x[j] = isinf(lag) ? weight : weight * (1 - correlation_at(lag, scales[j - 1]));
    for (size_t j = 0; j < equations->count; j++) {
        equations->target[j] += x[j] * weight * semivariance;
        for (size_t k = 0; k < equations->count; k++)
            equations->cross[j][k] += x[j] * x[k];
    }
}

// Values that come in cycles agree again a period later. No sum of our curves does, and such a dip
// would outweigh all else, so each point is raised to the highest before it.
static void add_bins(Equations *equations, const double *scales, const Bin *bins)
{
    double highest = 0;
    for (const Bin *bin = bins; bin < bins + BINS; bin++) {
        if (bin->pairs < FEWEST_PAIRS)
            continue;
        highest = fmax(highest, bin->semivariance / bin->pairs);
        add_point(equations, scales, bin->lag / bin->pairs, highest);
    }
}

// By coordinate descent. The noise comes first, so it keeps what no point tells from it.
static void solve_without_negatives(const Equations *equations, double *weights)
{
    // A sweep that lessens the squared relative errors by so little changes no fill that matters.
    const double negligible = 1e-8;
    enum { MOST_SWEEPS = 2000 };
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        double gain = 0;
        for (size_t j = 0; j < equations->count; j++) {
            double pull = equations->target[j];
            for (size_t k = 0; k < equations->count; k++)
                pull -= equations->cross[j][k] * weights[k];
            double move = fmax(pull / equations->cross[j][j], -weights[j]);
            weights[j] += move;
            gain += move * move * equations->cross[j][j];
        }
        if (gain < negligible)
            return;
    }
}

Variogram variogram_fit(const double *values, size_t count)
{
    Samples samples = samples_of(values, count);
    double spacing = usual_spacing(&samples), extent = spacing * (double)samples.count;
    Bin bins[BINS] = {0};
    fill_bins(bins, &samples, fmin(extent / 2, LONGEST_LAG));
    free(samples.values);
    free(samples.rows);

    // A correlation lasts for about four scales, and none is trusted beyond what was measured.
    Variogram fitted = {.longest = fmin(fmax(extent / 4, spacing), LONGEST_SCALE)};
    double scales[MOST_SCALES], weights[MOST_SCALES + 1] = {0};
    Equations equations = {.count = 1};
    for (int i = 0; i < MOST_SCALES; i++) {
        double scale = ldexp(spacing / 2, i);
        if (scale <= fitted.longest)
            scales[equations.count++ - 1] = scale;
    }
    add_bins(&equations, scales, bins);
    add_point(&equations, scales, INFINITY, 1);
    solve_without_negatives(&equations, weights);

    fitted.noise = fmax(weights[0], least_variance);
    for (size_t j = 1; j < equations.count; j++) {
        if (weights[j] == 0)
            continue;
        fitted.scales[fitted.count] = scales[j - 1];
        fitted.variances[fitted.count++] = weights[j];
    }
    return fitted;
}
