#include "sniff/nulls.h"

#include "base/memory.h"
#include "number/number.h"

// -99 is the mildest null in common use. Measurements often reach anything above it.
static const double highest_null = -99;

// A value that is no customary null may stand apart once or twice as a true outlier.
enum { FEWEST_REPEATS = 3 };

static const double huge_null = 1e30;

static bool is_all_nines(double size)
{
    if (size < 9.99 || (int)fmod(size, 10) != 9)
        return false;
    NumberString digits = number_string(size);
    return strspn(digits.string, "9.") == strlen(digits.string);
}

bool is_customary_null(double value)
{
    static const double usual[] = {999.25, 9999.25, 32767, 32768};
    double size = fabs(value);
    if (!isfinite(size))
        return false;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (size == usual[i])
            return true;
    return size >= huge_null || is_all_nines(size);
}

// Beside 4.99 or 499, a 9.99 or 999 is the next price on the list.
static bool is_price(double value)
{
    NumberString digits = number_string(value);
    size_t length = strlen(digits.string);
    return value > 0 && length > 2 && strcmp(digits.string + length - 2, "99") == 0;
}

// How many times the size of its neighbour a mark must be. A smooth tail leaves no gap of 2, but a
// short table of small numbers may; and what comes within ten powers of 1e30 is astronomy.
static double far_factor(double mark)
{
    if (fabs(mark) >= huge_null)
        return 1e10;
    return mark > highest_null && mark < 100 ? 5 : 2;
}

bool null_stands_far(double mark, Extent others)
{
    if (others.least > others.most)
        return mark <= -999 && mark > -huge_null;
    if (mark >= others.least && mark <= others.most)
        return false;
    double nearest = mark < others.least ? others.least : others.most;
    if (mark > 0 && mark < huge_null && is_price(nearest))
        return false;
    if (nearest / mark < 1 / far_factor(mark))
        return true;
    // It may also lie between the values and zero, as -999 does above depths of -3000 to -2500.
    bool beyond_their_spread = fabs(nearest - mark) > others.most - others.least;
    return fabs(mark) >= 999 && nearest / mark > 2 && beyond_their_spread;
}

static bool is_customary(double value)
{
    static const double usual[] = {-999, -999.9, -999.99, -9999, -9999.25, -99999};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (value == usual[i])
            return true;
    return false;
}

// Over twice as negative as the next: a smooth tail leaves no such gap.
static bool stands_apart(const NullWatch *watch)
{
    return watch->least <= highest_null && watch->least < 2 * watch->next;
}

// Whether its place is worth finding, whatever the rest of the input holds.
static bool may_be_null(const NullWatch *watch)
{
    return stands_apart(watch) || is_customary(watch->least);
}

static bool looks_like_null(const NullWatch *watch)
{
    // Merged files bring two marks, such as -999 and -999.9, and each would hide the other.
    if (is_customary(watch->least))
        return stands_apart(watch) || is_customary(watch->next);
    return stands_apart(watch) && watch->count >= FEWEST_REPEATS && !isinf(watch->next);
}

NullWatch null_watch_of(const Block *block, const NumberColumn *column)
{
    NullWatch watch = EMPTY_NULL_WATCH;
    Extent rest = EMPTY_EXTENT;
    rest.least = column->extent.least; // which may have been a mark, or in a dropped row
    // Above half of the highest null, a value can neither be a null nor hide one.
    while (rest.least <= highest_null / 2 && !watch.count) {
        double floor = rest.least;
        rest = EMPTY_EXTENT;
        watch.count = kernels->extent_above(column->values, block->rows, floor, &rest);
        if (watch.count)
            watch = (NullWatch){.least = floor, .next = rest.least, .count = watch.count};
    }
    if (!watch.count)
        return (NullWatch){.least = rest.least, .next = INFINITY}; // too high to matter, but there
    if (may_be_null(&watch))
        while (column->values[watch.row] != watch.least)
            watch.row++;
    return watch;
}

void null_watch_merge(NullWatch *total, const NullWatch *watch, const Block *block)
{
    if (watch->least < total->least) {
        double next = fmin(watch->next, total->least);
        *total = *watch;
        total->next = next;
        total->file = block->file->dialect.name;
        if (may_be_null(total))
            total->line = block_line_at(block, block_row_offset(block, watch->row));
    } else if (watch->least == total->least) {
        total->count += watch->count;
        total->next = fmin(total->next, watch->next);
    } else {
        total->next = fmin(total->next, watch->least);
    }
}

bool null_watch_judge(const NullWatch *total, Text column_name, Error *error)
{
    double least = total->least;
    if (!looks_like_null(total))
        return true;
    return fail(
        error,
        "%s:%zu: column %s: %s stands %zu time%s, far below every other value, like a null\n"
        "If it marks a missing value, say --na %s. If it is a measurement, say --trust=null.",
        total->file, total->line, SHOWN(column_name), SHOWN_NUMBER(least), total->count,
        plural(total->count), SHOWN_NUMBER(least));
}
