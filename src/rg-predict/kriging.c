// Simple kriging about the series' mean, in time linear in its length. Each smooth part of the
// variogram is a state of a value and a slope (Hartikainen and Sarkka 2010, "Kalman filtering and
// smoothing solutions to temporal Gaussian process regression models"). With z the sum of the
// values, a Kalman filter gives each row's forecast, m = P z and F = z'm + noise. Then, backwards,
//
//     q = A'q;   q += z (y - forecast - m'q) / F, where y is known;   estimate = forecast + m'q
//     N = A'N A;   N = z z'/F + L'N L, with L = I - m z'/F;    its variance = F - m'N m
//
// (Durbin and Koopman 2012, "Time Series Analysis by State Space Methods", section 4.4).
#include "kriging.h"

#include "base/memory.h"
#include "kernel/dot.h"
#include "variogram.h"

enum { MOST_STATES = 2 * MOST_SCALES };

typedef double Square[MOST_STATES][MOST_STATES];

// A: what a row's step does to one part's value and slope.
typedef struct {
    double value_to_value, slope_to_value, value_to_slope, slope_to_slope;
} Transition;

typedef struct {
    Variogram variogram;
    Transition steps[MOST_SCALES];
    size_t states; // each part's value, and then its slope times its scale
    double mean[MOST_STATES];
    Square known; // by how much P is less than with no data
} Filter;

static void filter_init(Filter *filter, Variogram variogram)
{
    *filter = (Filter){.variogram = variogram, .states = 2 * variogram.count};
    for (size_t part = 0; part < variogram.count; part++) {
        double rate = 1 / variogram.scales[part], decay = exp(-rate);
        filter->steps[part] =
            (Transition){decay * (1 + rate), decay * rate, -decay * rate, decay * (1 - rate)};
    }
}

// In a long gap all decays, and would end among the subnormal numbers, which are slow.
static double flushed(double value)
{
    return fabs(value) < 1e-100 ? 0 : value;
}

static inline void advance(Transition step, double *value, double *slope)
{
    double next = step.value_to_value * *value + step.slope_to_value * *slope;
    *slope = flushed(step.value_to_slope * *value + step.slope_to_slope * *slope);
    *value = flushed(next);
}

static Transition transposed(Transition step)
{
    return (Transition){step.value_to_value, step.value_to_slope, step.slope_to_value,
                        step.slope_to_slope};
}

// square = A square A'.
static void advance_square(const Transition *steps, size_t states, Square square)
{
    for (size_t i = 0; i < states; i += 2)
        for (size_t j = 0; j < states; j++)
            advance(steps[i / 2], &square[i][j], &square[i + 1][j]);
    for (size_t i = 0; i < states; i++)
        for (size_t j = 0; j < states; j += 2)
            advance(steps[j / 2], &square[i][j], &square[i][j + 1]);
}

static void filter_advance(Filter *filter)
{
    for (size_t i = 0; i < filter->states; i += 2)
        advance(filter->steps[i / 2], &filter->mean[i], &filter->mean[i + 1]);
    advance_square(filter->steps, filter->states, filter->known);
}

static double sum_of_values(const double *state, size_t states)
{
    double sum = 0;
    for (size_t i = 0; i < states; i += 2)
        sum += state[i];
    return sum;
}

// Sets m, and returns F.
static double filter_covariances(const Filter *filter, double *m)
{
    for (size_t i = 0; i < filter->states; i++)
        m[i] = -sum_of_values(filter->known[i], filter->states);
    for (size_t i = 0; i < filter->states; i += 2)
        m[i] += filter->variogram.variances[i / 2];
    return sum_of_values(m, filter->states) + filter->variogram.noise;
}

static void filter_observe(Filter *filter, const double *m, double variance, double surprise)
{
    for (size_t i = 0; i < filter->states; i++) {
        double gain = m[i] / variance;
        filter->mean[i] += gain * surprise;
        for (size_t j = 0; j < filter->states; j++)
            filter->known[i][j] += gain * m[j];
    }
}

// What the forward pass leaves for the backward ones, in each row.
typedef struct {
    size_t states;
    Transition back[MOST_SCALES]; // A'
    double *covariances;          // m, `states` apart
    double *forecasts, *variances;
} Forecasts;

static Forecasts forecast(Variogram variogram, const double *y, size_t count)
{
    Filter filter;
    filter_init(&filter, variogram);
    size_t states = filter.states;
    Forecasts out = {states, .covariances = NEW(double, (count * states)),
                     .forecasts = NEW(double, count), .variances = NEW(double, count)};
    for (size_t part = 0; part < variogram.count; part++)
        out.back[part] = transposed(filter.steps[part]);
    for (size_t row = 0; row < count; row++) {
        double *m = out.covariances + row * states;
        out.forecasts[row] = sum_of_values(filter.mean, states);
        out.variances[row] = filter_covariances(&filter, m);
        if (!isnan(y[row]))
            filter_observe(&filter, m, out.variances[row], y[row] - out.forecasts[row]);
        filter_advance(&filter);
    }
    return out;
}

static void smooth_estimates(const Forecasts *ahead, const double *y, size_t count, Kriged *results)
{
    size_t states = ahead->states;
    double q[MOST_STATES] = {0};
    for (size_t row = count; row--;) {
        const double *m = ahead->covariances + row * states;
        for (size_t i = 0; i < states; i += 2)
            advance(ahead->back[i / 2], &q[i], &q[i + 1]);
        if (isnan(y[row])) {
            results[row].estimate = ahead->forecasts[row] + dot(m, q, states);
            continue;
        }
        double pull = (y[row] - ahead->forecasts[row] - dot(m, q, states)) / ahead->variances[row];
        for (size_t i = 0; i < states; i += 2)
            q[i] += pull;
    }
}

static void smooth_variances(const Forecasts *ahead, const double *y, size_t count, double sill,
                             Kriged *results)
{
    size_t states = ahead->states;
    Square n = {{0}};
    for (size_t row = count; row--;) {
        const double *m = ahead->covariances + row * states;
        advance_square(ahead->back, states, n);
        double n_m[MOST_STATES];
        for (size_t i = 0; i < states; i++)
            n_m[i] = dot(n[i], m, states);
        double f = ahead->variances[row], m_n_m = dot(m, n_m, states);
        if (isnan(y[row])) {
            results[row].variance = fmax(f - m_n_m, 0);
            results[row].unknown = fmin(results[row].variance / sill, 1);
            continue;
        }
        for (size_t i = 0; i < states; i += 2) {
            for (size_t j = 0; j < states; j++) {
                n[i][j] -= n_m[j] / f;
                n[j][i] -= n_m[j] / f;
            }
            for (size_t j = 0; j < states; j += 2)
                n[i][j] += (1 + m_n_m / f) / f;
        }
    }
}

// A logging tool smooths more than these curves do, which makes the variances at the shortest
// distances too large. The one-step errors measure that, and their correction fades with distance.
static void calibrate_variances(const Forecasts *ahead, const double *y, size_t count,
                                Kriged *results)
{
    double squares = 0, present = 0, one_step = INFINITY;
    for (size_t row = 0; row < count; row++) {
        if (isnan(y[row]))
            continue;
        double error = y[row] - ahead->forecasts[row];
        squares += error * error / ahead->variances[row];
        present++;
        one_step = fmin(one_step, ahead->variances[row]);
    }
    for (size_t row = 0; row < count; row++)
        if (isnan(y[row]))
            results[row].variance *=
                pow(squares / present, fmin(sqrt(one_step / results[row].variance), 1));
}

typedef struct {
    double mean, deviation, least, most;
} Summary;

static Summary summary_of(const double *values, size_t count)
{
    Summary summary = {.least = INFINITY, .most = -INFINITY};
    double present = 0, sum = 0, squares = 0;
    for (size_t row = 0; row < count; row++) {
        if (isnan(values[row]))
            continue;
        present++;
        sum += values[row];
        summary.least = fmin(summary.least, values[row]);
        summary.most = fmax(summary.most, values[row]);
    }
    summary.mean = sum / present;
    double range = summary.most - summary.least; // in which no square overflows
    if (range == 0) {
        summary.mean = summary.most;
        summary.deviation = 1;
        return summary;
    }
    for (size_t row = 0; row < count; row++) {
        double scaled = (values[row] - summary.mean) / range;
        if (!isnan(scaled))
            squares += scaled * scaled;
    }
    summary.deviation = range * sqrt(squares / present);
    return summary;
}

// How many rows each is from the nearest value.
static void find_distances(const double *values, size_t count, double *distances)
{
    double distance = INFINITY;
    for (size_t row = 0; row < count; row++) {
        distance = isnan(values[row]) ? distance + 1 : 0;
        distances[row] = distance;
    }
    for (size_t row = count - 1; row--;)
        distances[row] = fmin(distances[row], distances[row + 1] + 1);
}

static double sill_of(const Variogram *variogram)
{
    double sill = variogram->noise;
    for (size_t part = 0; part < variogram->count; part++)
        sill += variogram->variances[part];
    return sill;
}

void krige(const double *residuals, size_t count, bool with_variances, Kriged *results)
{
    Summary summary = summary_of(residuals, count);
    double *standardised = NEW(double, count), *distances = NEW(double, count);
    for (size_t row = 0; row < count; row++)
        standardised[row] = (residuals[row] - summary.mean) / summary.deviation;
    Variogram variogram = variogram_fit(standardised, count);
    Forecasts ahead = forecast(variogram, standardised, count);
    smooth_estimates(&ahead, standardised, count, results);
    if (with_variances) {
        smooth_variances(&ahead, standardised, count, sill_of(&variogram), results);
        calibrate_variances(&ahead, standardised, count, results);
    }

    // The mean is known only where there are residuals, so it holds for the longest scale, and then
    // fades. A spike at a gap's end has a steep slope, which must not lead beyond all that was
    // measured.
    find_distances(residuals, count, distances);
    for (size_t row = 0; row < count; row++) {
        if (!isnan(residuals[row]))
            continue;
        Kriged *result = &results[row];
        double fade =
            correlation_at(fmax(distances[row] - variogram.longest, 0), variogram.longest);
        double estimate = fade * summary.mean + summary.deviation * result->estimate;
        result->estimate = fmin(fmax(estimate, fmin(summary.least, 0)), fmax(summary.most, 0));
        result->variance *= summary.deviation * summary.deviation;
    }
    free(ahead.covariances);
    free(ahead.forecasts);
    free(ahead.variances);
    free(standardised);
    free(distances);
}
