#include "term/date_watch.h"

#include "base/memory.h"

enum {
    FALLS_REFUSED = 10,
    FALLS_AMONG_REPEATS = 3, // in a short group; fewer may be parts that each have one date
};

struct DateTrend {
    const TableFile *file; // NULL until it has a date
    double last;
    size_t falls;
    bool has_repeats, has_risen;
};

static size_t only_date_field(const Dialect *dialect)
{
    size_t found = NOT_FOUND, count = 0;
    for (size_t field = 0; field < dialect->width; field++)
        if (dialect->columns[field].type == COLUMN_DATE && !count++)
            found = field;
    return count == 1 ? found : NOT_FOUND;
}

static bool fail_as_newest_first(const DateWatch *watch, size_t group, Error *error)
{
    const Dialect *dialect = &watch->trends[group].file->dialect;
    Text label = watch->groups->count ? names_text(watch->groups, group) : text_of("");
    return fail(
        error,
        "column %s has the newest date first%s%s, so lag and trail would look the wrong way "
        "in time\n"
        "Put the oldest row first, as with (sed -u 1q; tac). If the order is right, say "
        "--trust=window.",
        SHOWN(dialect->columns[only_date_field(dialect)].name), label.length ? " in " : "",
        SHOWN(label));
}

void date_watch_add(DateWatch *watch, Block *block, size_t group, size_t first, size_t end)
{
    const Dialect *dialect = &block->file->dialect;
    if (watch->file != block->file)
        watch->field = only_date_field(dialect);
    watch->file = block->file;
    if (!watch->groups || watch->field == NOT_FOUND)
        return;
    while (watch->count <= group)
        APPEND(watch->trends, watch->count, (DateTrend){.last = NAN});
    DateTrend *trend = &watch->trends[group];
    for (size_t row = first; row < end && !trend->has_risen; row++) {
        IsoDate date;
        if (!date_read(block_field_at(block, row * block->stride + watch->field),
                       dialect->columns[watch->field].date_order, &date))
            continue;
        trend->file = block->file;
        trend->has_risen = date.days > trend->last;
        if (date.days == trend->last)
            trend->has_repeats = true;
        Error error;
        if (date.days < trend->last && ++trend->falls == FALLS_REFUSED &&
            !fail_as_newest_first(watch, group, &error))
            block_refuse(block, row, "%s", error.message);
        trend->last = date.days;
    }
}

bool date_watch_finish(const DateWatch *watch, Error *error)
{
    for (size_t group = 0; group < watch->count; group++) {
        const DateTrend *trend = &watch->trends[group];
        if (trend->has_risen || trend->falls < (trend->has_repeats ? FALLS_AMONG_REPEATS : 1))
            continue;
        fail_as_newest_first(watch, group, error);
        error_prefix(error, "%s: ", trend->file->dialect.name);
        return false;
    }
    return true;
}

void date_watch_free(DateWatch *watch)
{
    free(watch->trends);
}
