// The Poisson family: the linear predictor is the logarithm of an expected count. The loss is half
// of the deviance. Any target that is not negative will do, as in quasi-likelihood.
#include "family/link.h"

static const char *fault_in_target(double y)
{
    return y < 0 ? "is negative, and rg-poisfit is for counts and other amounts from 0 up" : NULL;
}

static void derive(Link *link, const Rows *rows)
{
    link->loss = kernels->poisson(link->eta, rows->target, rows->weight, rows->stride,
                                  link->residual, link->curvature);
}

static Residual residual_of(double eta, double y, double weight, double variance)
{
    double mean = exp(eta);
    double deviance = 2 * (mean - y + (y > 0 ? y * (log(y) - eta) : 0));
    return (Residual){weight * mean * variance, sqrt(weight) * (y - mean) / sqrt(mean),
                      weight * fmax(deviance, 0)};
}

// The log-likelihood of a row whose mean is its own count.
static double saturated_likelihood(double y)
{
    return y > 0 ? y * log(y) - y - log_factorial(y) : 0;
}

static void add_constants(LikelihoodConstants *total, const RowLayout *layout, const Rows *rows)
{
    enum { SMALL_COUNTS = 256 }; // these come again and again, so their weights are added first
    double weight_of_count[SMALL_COUNTS] = {0};
    for (size_t row = 0; row < rows->count; row++) {
        double y = rows->target[row], weight = rows->weight[row];
        if (y < SMALL_COUNTS && y == (int)y)
            weight_of_count[(int)y] += weight;
        else
            dd_accumulate(&total->log_factor, dd(weight * saturated_likelihood(y)));
        dd_accumulate(&total->events, dd(weight * y));
        dd_accumulate(&total->squared_events, dd(weight * y * y));
        dd_accumulate(&total->exposure,
                      dd(layout->has_offset ? weight * exp(rows->offset[row]) : weight));
    }
    for (int y = 1; y < SMALL_COUNTS; y++)
        if (weight_of_count[y] > 0)
            dd_accumulate(&total->log_factor, dd(weight_of_count[y] * saturated_likelihood(y)));
}

static double null_model(const TargetTotals *totals, double *biases)
{
    biases[0] = log(totals->constants.events.hi) - log(totals->constants.exposure.hi);
    return NAN;
}

// The curvature is the mean, which has no bound. This is its average at the maximum.
static double greatest_curvature(const TargetTotals *totals)
{
    return totals->constants.events.hi / totals->weight;
}

// It is as if each count were greater by half of its leverage (Firth, 1993).
static void add_firth_terms(Link *link, const Rows *rows, const double *leverage)
{
    for (size_t row = 0; row < rows->count; row++)
        link->residual[row] += leverage[row] / 2;
}

// A count of 0 gains for as long as its mean falls. Any other count loses by a large move either
// way, so no row is ever wholly right.
static void measure_step(const Link *link, const Rows *rows, const double *change,
                         const double *scale, StepEvidence *evidence)
{
    const double past_doubt = 30, harmless = 10; // in the logarithm of a mean
    StepEffect effect = evidence->effect;
    for (size_t row = 0; row < rows->count; row++) {
        bool is_zero = rows->target[row] == 0;
        double size = fabs(change[row]), gain = is_zero ? -change[row] : -size;
        double before = link->eta[row] - change[row];
        if (is_zero && link->eta[row] < -past_doubt)
            size *= past_doubt / -link->eta[row];
        double overshoot = -gain / (harmless + fabs(before) / 2);
        effect.least_gain = gain < effect.least_gain ? gain : effect.least_gain;
        effect.most_gain = gain > effect.most_gain ? gain : effect.most_gain;
        effect.change = size > effect.change ? size : effect.change;
        effect.overshoot = overshoot > effect.overshoot ? overshoot : effect.overshoot;
        if (scale && margin_has_fallen(gain, scale[row]))
            evidence->losing_margins++;
    }
    evidence->effect = effect;
    evidence->margins += rows->count;
}

// The outcomes are the exposure, which every row has, and the count.
static void outcome_shares(const Link *link, const Rows *rows, size_t outcome, double *out)
{
    (void)link;
    for (size_t row = 0; row < rows->count; row++)
        out[row] = outcome ? rows->target[row] : rows->offset ? exp(rows->offset[row]) : 1;
}

// Amounts that are usually below 1 are no counts, and their usual size is taken for one event.
static EventCount count_events(const double *level, const double *table, const TargetTotals *totals)
{
    double unit = fmin(totals->constants.squared_events.hi / totals->constants.events.hi, 1);
    return (EventCount){level[1] / unit, level[0] / table[0] * table[1] / unit};
}

const Family poisson_family = {
    .name = "poisson",
    .title = "Poisson",
    .program = "rg-poisfit",
    .first_format = 3,
    .fault_in_target = fault_in_target,
    .add_constants = add_constants,
    .mean = exp,
    .mean_slope = exp,
    .mean_function = "exp",
    .ratio_name = "rate ratio",
    .derive = derive,
    .residual = residual_of,
    .greatest_curvature = greatest_curvature,
    .is_overdispersed = true,
    .null_model = null_model,
    .add_firth_terms = add_firth_terms,
    .separation = "counts of 0 are separated from the rest",
    .measure_step = measure_step,
    .outcome_shares = outcome_shares,
    .count_events = count_events,
};
