#include "model/ranges.h"

#include "number/number.h"

// In training ranges. Percent lies some twenty from a porosity's fractions, and a forecast one or
// two past the last date. But a log that starts at the surface may be ten above a model's depths
// for a long while, so only the whole table, or a live stream, is judged by that.
static const double far = 10, very_far = 100;

// Numbers too small, as fractions are for percent, are never many ranges away.
static const double tiny_ratio = 0.1;

enum { ENOUGH_VALUES = 20, FEWEST_TINY_VALUES = 5 };

RangeWatch range_watch(const char *name, Extent range, RangeKind kind)
{
    if (!(range.most > range.least))
        return (RangeWatch){0};
    return (RangeWatch){name,
                        range,
                        kind,
                        .fewest_far = 1,
                        .all_far = true,
                        .all_very_far = true,
                        .all_tiny = kind == RANGE_OF_COLUMN};
}

void range_watch_allow_spikes(RangeWatch *watch)
{
    watch->fewest_far = FEWEST_TINY_VALUES;
}

void range_watch_expect_percent(RangeWatch *watch)
{
    watch->all_fractions = tiny_ratio * watch->range.most >= 1;
}

static void add_value(RangeWatch *watch, double value)
{
    Extent range = watch->range;
    double ranges_away = fmax(range.least - value, value - range.most) / (range.most - range.least);
    if (!(ranges_away > very_far))
        watch->all_very_far = false;
    if (!(ranges_away > (watch->kind == RANGE_OF_POWER ? very_far : far)))
        watch->all_far = false;
    if (!(value > 0 && value < tiny_ratio * range.least))
        watch->all_tiny = false;
    if (fabs(value) > 1)
        watch->all_fractions = false;
    watch->values++;
}

bool range_watch_add(RangeWatch *watch, const double *values, const Block *block, Error *error)
{
    // A file's blocks hold thousands of rows, and only a stream that pauses has so few.
    bool is_live = block->rows < ENOUGH_VALUES;
    for (size_t row = 0; row < block->rows; row++) {
        if (!watch->name)
            break;
        if (isnan(values[row]) || values[row] == 0)
            continue;
        if (!watch->values) {
            watch->first = values[row];
            watch->file = block->file->dialect.name;
            watch->line = block_row_line(block, row);
        }
        add_value(watch, values[row]);
        if (!watch->all_far && !watch->all_tiny && !watch->all_fractions)
            watch->name = NULL;
        else if (watch->values >= ENOUGH_VALUES && (watch->all_very_far || is_live))
            return range_watch_finish(watch, error);
    }
    return true;
}

bool range_watch_finish(const RangeWatch *watch, Error *error)
{
    if (!watch->name || watch->values < (watch->all_far ? watch->fewest_far : FEWEST_TINY_VALUES))
        return true;
    if (watch->all_fractions)
        return fail(
            error,
            "%s:%zu: %s is %s, and no value of it passes 1, but the model has it in percent, up to %s\n"
            "If these are fractions, multiply them by 100 with --let. If they are percent, say --trust=range.",
            watch->file, watch->line, SHOWN_STRING(watch->name), SHOWN_NUMBER(watch->first),
            SHOWN_NUMBER(watch->range.most));
    return fail(
        error,
        "%s:%zu: %s is %s, and no value of it comes near the %s to %s that the model was trained on, so its unit is probably another\n"
        "Convert it with --let, as in --let 'RHOB=RHOB/1000'. If it marks a missing value, name it with --na; "
        "if it is right, say --trust=range.",
        watch->file, watch->line, SHOWN_STRING(watch->name), SHOWN_NUMBER(watch->first),
        SHOWN_NUMBER(watch->range.least), SHOWN_NUMBER(watch->range.most));
}
