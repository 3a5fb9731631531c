#include "base/memory.h"
#include "number/quantiles.h"
#include "term/windows.h"

// The ring grows with the series, so that many short series cost no more than their rows.
static void make_room(WindowState *state, size_t count, size_t length)
{
    RESERVE(state->ring, state->capacity, smaller(state->position + count, length));
}

static double finite_or_missing(double value)
{
    return isfinite(value) ? value + 0.0 : NAN; // -0 becomes 0
}

static Reach reach_of_lag(double rows)
{
    return rows >= 0 ? (Reach){.before = (size_t)rows} : (Reach){.after = (size_t)-rows};
}

static void feed_lag(WindowState *state, Reach reach, const double *values, size_t count,
                     double *out)
{
    if (!reach.before) {
        for (size_t i = 0; i < count; i++)
            if (state->position + i >= reach.after)
                (out + i)[-(ptrdiff_t)reach.after] = values[i] + 0.0;
        return;
    }
    make_room(state, count, reach.before);
    size_t slot = state->position % reach.before;
    for (size_t i = 0; i < count; i++) {
        out[i] = state->position + i >= reach.before ? state->ring[slot].total : NAN;
        state->ring[slot].total = values[i] + 0.0;
        slot = slot + 1 == reach.before ? 0 : slot + 1;
    }
}

static void close_lag(WindowState *state, Reach reach, const double *values, double *out)
{
    (void)values;
    for (size_t i = 0; i < smaller(state->position, reach.after); i++)
        out[i] = NAN;
}

const Window lag_window = {reach_of_lag, feed_lag, close_lag};

// The series is cut into sections as long as the window, so that a window is the end of one section
// and the start of the next (van Herk, 1992). Unlike a running total, that subtracts nothing, so no
// spike leaves its rounding behind. The ring holds the present section's values so far and, after
// them, the sums from each later slot to the end of the section before.

static WindowSum sum_of(WindowSum a, WindowSum b)
{
    return (WindowSum){a.total + b.total, a.count + b.count};
}

static void sum_to_end(WindowSum *section, size_t length)
{
    WindowSum sum = {0};
    for (size_t slot = length; slot--;)
        section[slot] = sum = sum_of(sum, section[slot]);
}

static double mean_unless_missing(WindowSum sum, double own)
{
    return finite_or_missing(isnan(own) ? NAN : sum.total / sum.count);
}

static void feed_mean(WindowState *state, Reach reach, const double *values, size_t count,
                      double *out)
{
    const size_t length = reach.before + 1 + reach.after, position = state->position;
    make_room(state, count, length);
    WindowSum *ring = state->ring, section = position ? state->section : (WindowSum){0};
    size_t slot = position % length;
    for (size_t i = 0; i < count; i++) {
        ring[slot] = isnan(values[i]) ? (WindowSum){0} : (WindowSum){values[i], 1};
        WindowSum window = section = sum_of(section, ring[slot]);
        if (++slot == length) {
            sum_to_end(ring, length);
            section = (WindowSum){0};
            slot = 0;
        } else if (position + i >= length) {
            window = sum_of(ring[slot], section);
        }
        ptrdiff_t centre = (ptrdiff_t)i - (ptrdiff_t)reach.after;
        if (position + i >= reach.after)
            out[centre] = mean_unless_missing(window, values[centre]);
    }
    state->section = section;
}

static void close_mean(WindowState *state, Reach reach, const double *values, double *out)
{
    const size_t length = reach.before + 1 + reach.after, rows = state->position;
    const size_t section_start = rows - rows % length, first = rows - smaller(rows, reach.after);
    sum_to_end(state->ring, rows % length);
    for (size_t row = first; row < rows; row++) {
        size_t low = row - smaller(row, reach.before);
        WindowSum window = state->ring[low % length];
        if (low < section_start)
            window = sum_of(window, state->section);
        else if (low == section_start)
            window = state->section;
        out[row - first] = mean_unless_missing(window, values[row - first]);
    }
}

static Reach reach_of_smooth(double rows)
{
    return (Reach){(size_t)rows / 2, (size_t)rows / 2};
}

const Window smooth_window = {reach_of_smooth, feed_mean, close_mean};

static Reach reach_of_trail(double rows)
{
    return (Reach){.before = (size_t)rows - 1};
}

const Window trail_window = {reach_of_trail, feed_mean, close_mean};

static Reach reach_of_rescale(double unused)
{
    (void)unused;
    return (Reach){WHOLE_GROUP, WHOLE_GROUP};
}

// Where the two percentiles are equal, the result is not finite, and so is missing.
static void close_rescale(WindowState *state, Reach reach, const double *values, double *out)
{
    (void)reach;
    memcpy(out, values, state->position * sizeof *out);
    size_t present = keep_present(out, state->position);
    double low = present ? quantile_in_place(out, present, 0.05) : NAN;
    double high = present ? quantile_in_place(out, present, 0.95) : NAN;
    for (size_t row = 0; row < state->position; row++)
        out[row] = finite_or_missing((values[row] - low) / (high - low));
}

const Window rescale_window = {reach_of_rescale, NULL, close_rescale};
