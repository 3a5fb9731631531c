// The mean is summed in double-double, and the variance about it in a second pass.
#include "figures.h"

#include "base/memory.h"
#include "kernel/kernel.h"
#include "number/quantiles.h"

// The bulk leaves out this share of the values at each end, and at least one.
static const double tail_share = 0.05;

// A spike lies this many widths of the bulk beyond it: 11 sd from the mean of normal values.
static const double spike_widths = 3;

// Fewer values have no bulk to speak of.
enum { FEWEST_FOR_SPIKES = 8 };

// The range outside which a value is a spike.
static bool find_median_and_fences(Figures *figures, const ValueReader *reader, Extent *fences)
{
    double tail = fmin(0.5, fmax(tail_share, 1 / fmax(1, (double)figures->count - 1)));
    double shares[] = {tail, 0.5, 1 - tail}, found[COUNT_OF(shares)];
    if (!value_set_quantiles(reader->set, reader->spool, shares, COUNT_OF(shares), found,
                             reader->error))
        return false;
    figures->median = found[1];
    double reach = spike_widths * (found[2] - found[0]);
    if (reach == 0 || figures->count < FEWEST_FOR_SPIKES)
        reach = INFINITY;
    *fences = (Extent){found[0] - reach, found[2] + reach};
    return true;
}

// A power of two that brings the values to where no sum of their squares can overflow or vanish.
static double safe_scale(const ValueSet *set)
{
    enum { SAFE_EXPONENT = 400, SHIFT = 600 };
    int exponent;
    frexp(fmax(-set->least, set->most), &exponent);
    if (exponent > SAFE_EXPONENT)
        return ldexp(1, -SHIFT);
    return exponent < -SAFE_EXPONENT ? ldexp(1, SHIFT) : 1;
}

// Maps each value of the tile to value * scale - centre, and pads it with zeros for a kernel.
static Matrix rescale_tile(ValueReader *reader, double scale, double centre)
{
    const size_t padded = round_up(reader->count, ROW_GROUP);
    for (size_t i = 0; i < padded; i++)
        reader->values[i] = reader->values[i] * scale - centre;
    for (size_t i = reader->count; i < padded; i++)
        reader->values[i] = 0;
    return (Matrix){reader->values, padded, 1, padded};
}

static bool are_whole(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != floor(values[i]))
            return false;
    return true;
}

static void find_mean_and_extremes(Figures *figures, ValueReader *reader, double scale)
{
    double ones[VALUE_TILE];
    for (size_t i = 0; i < smaller(VALUE_TILE, round_up(figures->count, ROW_GROUP)); i++)
        ones[i] = 1;
    const ValueSet *set = reader->set;
    Extreme least = {.value = set->least}, most = {.value = set->most};
    Extent above_least = EMPTY_EXTENT, below_most = EMPTY_EXTENT; // the latter, negated
    DoubleDouble sum = dd(0);
    figures->whole = set->decimals <= 0;
    value_reader_rewind(reader);
    while (value_reader_next_values(reader)) {
        if (set->decimals == NOT_DECIMAL && figures->whole)
            figures->whole = are_whole(reader->values, reader->count);
        least.count +=
            kernels->extent_above(reader->values, reader->count, least.value, &above_least);
        rescale_tile(reader, -1, 0);
        most.count +=
            kernels->extent_above(reader->values, reader->count, -most.value, &below_most);
        Matrix tile = rescale_tile(reader, -scale, 0);
        kernels->project(&tile, ones, true, &sum);
    }
    least.next = above_least.least;
    most.next = -below_most.least;
    figures->least = least;
    figures->most = most;
    figures->mean = dd_divide(sum, dd((double)figures->count)).hi / scale;
}

static void find_spread(Figures *figures, ValueReader *reader, double scale, Extent fences)
{
    const double centre = figures->mean * scale;
    const bool has_spikes =
        figures->least.value < fences.least || figures->most.value > fences.most;
    DoubleDouble squares = dd(0);
    double spike_squares = 0;
    value_reader_rewind(reader);
    while (value_reader_next_values(reader)) {
        if (has_spikes) {
            for (size_t i = 0; i < reader->count; i++) {
                double value = reader->values[i];
                if (value < fences.least || value > fences.most) {
                    figures->spikes++;
                    spike_squares += pow(value * scale - centre, 2);
                }
            }
        }
        Matrix tile = rescale_tile(reader, scale, centre);
        kernels->project(&tile, tile.values, true, &squares);
    }
    if (figures->count > 1)
        figures->sd = sqrt(dd_divide(squares, dd((double)figures->count - 1)).hi) / scale;
    figures->spike_share = figures->spikes ? spike_squares / squares.hi : 0;
}

bool figures_of(Figures *figures, const ValueSet *set, const Spool *spool, DistinctCounter *counter,
                Error *error)
{
    *figures = (Figures){.count = set->count,
                         .least = {NAN, NAN},
                         .most = {NAN, NAN},
                         .median = NAN,
                         .mean = NAN,
                         .sd = NAN};
    if (!set->count)
        return true;
    ValueReader reader;
    value_reader_init(&reader, set, spool, error);
    Extent fences;
    bool ok = find_median_and_fences(figures, &reader, &fences) &&
              count_distinct(counter, &reader, &figures->distinct);
    if (ok) {
        double scale = safe_scale(set);
        find_mean_and_extremes(figures, &reader, scale);
        find_spread(figures, &reader, scale, fences);
    }
    value_reader_free(&reader);
    return ok && !reader.failed;
}
