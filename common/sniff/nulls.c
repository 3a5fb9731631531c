#include "sniff/nulls.h"

#include "base/memory.h"
#include "number/number.h"

// -99 is the mildest null in common use. Measurements often reach anything above it.
static const double highest_null = -99;

// A value that is no customary null may stand apart once or twice as a true outlier.
enum { FEWEST_REPEATS = 3 };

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
