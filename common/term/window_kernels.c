#include "base/memory.h"
#include "number/quantiles.h"
#include "term/windows.h"

static Reach reach_of_lag(double rows)
{
    return rows >= 0 ? (Reach){.before = (size_t)rows} : (Reach){.after = (size_t)-rows};
}

static void slide_lag(Stretch stretch, double rows, double *out, Buffer *scratch)
{
    (void)scratch;
    Reach reach = reach_of_lag(rows);
    for (size_t row = 0; row < stretch.count; row++) {
        bool is_there = row >= reach.before && row + reach.after < stretch.count;
        out[row] = is_there ? stretch.values[row - reach.before + reach.after] : NAN;
    }
}

const Window lag_window = {reach_of_lag, slide_lag};

// The group is cut into sections as long as the window, so that a window is the end of one section
// and the start of the next (van Herk, 1992). Unlike a running total, that subtracts nothing: no
// spike leaves its rounding behind, and no sum depends on where the work began.
typedef struct {
    double *from_start, *to_end; // of each row's section, that row included
    uint32_t *present_before;    // each row, and after the last
} SectionSums;

static void sum_section(const double *values, size_t first, size_t end, const SectionSums *sums)
{
    double forward = 0, backward = 0;
    for (size_t i = 0; i < end - first; i++) {
        size_t up = first + i, down = end - 1 - i;
        forward += isnan(values[up]) ? 0 : values[up];
        backward += isnan(values[down]) ? 0 : values[down];
        sums->from_start[up] = forward;
        sums->to_end[down] = backward;
        sums->present_before[up + 1] = sums->present_before[up] + (isnan(values[up]) ? 0 : 1);
    }
}

static SectionSums sum_sections(Stretch stretch, size_t length, Buffer *scratch)
{
    size_t count = stretch.count;
    SectionSums sums = {.from_start = scratch_aligned(scratch, 2 * count * sizeof(double) +
                                                                   (count + 1) * sizeof(uint32_t))};
    sums.to_end = sums.from_start + count;
    sums.present_before = (uint32_t *)(sums.to_end + count);
    sums.present_before[0] = 0;
    size_t first = 0, end = length - stretch.position % length;
    while (first < count) {
        sum_section(stretch.values, first, smaller(end, count), &sums);
        first = end;
        end += length;
    }
    return sums;
}

static void slide_mean(Stretch stretch, Reach reach, double *out, Buffer *scratch)
{
    size_t length = reach.before + 1 + reach.after;
    SectionSums sums = sum_sections(stretch, length, scratch);
    size_t next_section = length - stretch.position % length; // the first to start after `low`
    for (size_t row = 0; row < stretch.count; row++) {
        size_t low = row - smaller(row, reach.before),
               high = smaller(row + reach.after, stretch.count - 1);
        if (low == next_section)
            next_section += length;
        double total;
        if (high >= next_section)
            total = sums.to_end[low] + sums.from_start[high];
        else if (low == 0 || low + length == next_section)
            total = sums.from_start[high];
        else
            total = sums.to_end[low];
        double mean = total / (sums.present_before[high + 1] - sums.present_before[low]);
        out[row] = isnan(stretch.values[row]) ? NAN : mean;
    }
}

static Reach reach_of_smooth(double rows)
{
    return (Reach){(size_t)rows / 2, (size_t)rows / 2};
}

static void slide_smooth(Stretch stretch, double rows, double *out, Buffer *scratch)
{
    slide_mean(stretch, reach_of_smooth(rows), out, scratch);
}

const Window smooth_window = {reach_of_smooth, slide_smooth};

static Reach reach_of_trail(double rows)
{
    return (Reach){.before = (size_t)rows - 1};
}

static void slide_trail(Stretch stretch, double rows, double *out, Buffer *scratch)
{
    slide_mean(stretch, reach_of_trail(rows), out, scratch);
}

const Window trail_window = {reach_of_trail, slide_trail};

static Reach reach_of_rescale(double unused)
{
    (void)unused;
    return (Reach){WHOLE_GROUP, WHOLE_GROUP};
}

// Where the two percentiles are equal, the result is not finite, and so is missing.
static void slide_rescale(Stretch stretch, double unused, double *out, Buffer *scratch)
{
    (void)unused;
    (void)scratch;
    memcpy(out, stretch.values, stretch.count * sizeof *out);
    size_t present = keep_present(out, stretch.count);
    double low = present ? quantile_in_place(out, present, 0.05) : NAN;
    double high = present ? quantile_in_place(out, present, 0.95) : NAN;
    for (size_t row = 0; row < stretch.count; row++)
        out[row] = (stretch.values[row] - low) / (high - low);
}

const Window rescale_window = {reach_of_rescale, slide_rescale};
