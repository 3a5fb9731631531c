#include "sniff/nulls.h"

#include "base/memory.h"
#include "number/number.h"

static const double highest_null = -99;

static bool is_customary(double value)
{
    static const double usual[] = {-999, -999.9, -999.99, -9999, -9999.25, -99999};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (value == usual[i])
            return true;
    return false;
}

static bool stands_apart(const NullWatch *lows)
{
    return lows->least <= highest_null && lows->least < 2 * lows->next;
}

// Whether its place is worth finding, whatever the rest of the input holds.
static bool may_be_null(const NullWatch *lows)
{
    return stands_apart(lows) || is_customary(lows->least);
}

static bool looks_like_null(const NullWatch *lows)
{
    // Merged files bring two marks, such as -999 and -999.9, and each would hide the other.
    if (is_customary(lows->least))
        return stands_apart(lows) || is_customary(lows->next);
    return stands_apart(lows) && lows->count >= 3 && !isinf(lows->next);
}

NullWatch null_watch_of(const Block *block, const NumberColumn *column)
{
    NullWatch lows = EMPTY_NULL_WATCH;
    Extent rest = EMPTY_EXTENT;
    rest.least = column->extent.least; // which may have been a mark, or in a dropped row
    while (rest.least <= highest_null / 2 && !lows.count) {
        double floor = rest.least;
        rest = EMPTY_EXTENT;
        lows.count = kernels->extent_above(column->values, block->rows, floor, &rest);
        if (lows.count)
            lows = (NullWatch){.least = floor, .next = rest.least, .count = lows.count};
    }
    if (!lows.count)
        return (NullWatch){.least = rest.least, .next = INFINITY}; // too high to matter, but there
    while (may_be_null(&lows) && column->values[lows.row] != lows.least)
        lows.row++;
    return lows;
}

void null_watch_merge(NullWatch *total, const NullWatch *lows, const Block *block)
{
    if (lows->least < total->least) {
        double next = fmin(lows->next, total->least);
        *total = *lows;
        total->next = next;
        total->file = block->file->dialect.name;
        if (may_be_null(total))
            total->line = block_line_at(block, block_row_offset(block, lows->row));
    } else if (lows->least == total->least) {
        total->count += lows->count;
        total->next = fmin(total->next, lows->next);
    } else {
        total->next = fmin(total->next, lows->least);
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
