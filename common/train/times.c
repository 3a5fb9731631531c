#include "train/times.h"

#include "base/memory.h"
#include "number/date.h"
#include "number/number.h"
#include "term/levels.h"

typedef struct {
    double value;
    size_t label;
} Time;

static DateOrder order_of_dates(const Names *labels, const Recipe *recipe)
{
    for (size_t i = 0; i < labels->count; i++)
        if (date_order_shown(names_text(labels, i)) != ORDER_UNKNOWN)
            return date_order_shown(names_text(labels, i));
    return (DateOrder)recipe_choice(recipe, RECIPE_DATES, DATE_ORDERS);
}

// Each of these returns how many labels it could read before the first that it could not.

static size_t read_numbers(const Names *labels, Time *times)
{
    size_t i = 0;
    while (i < labels->count && number_read(names_text(labels, i), '.', &times[i].value))
        i++;
    return i;
}

static size_t read_dates(const Names *labels, DateOrder order, Time *times)
{
    size_t i = 0;
    for (IsoDate date; i < labels->count && date_read(names_text(labels, i), order, &date); i++)
        times[i].value = date.days;
    return i;
}

// A year, and then digits in the same places of the same text, sort as they are written.
static bool is_period_like(Text label, Text first)
{
    if (label.length != first.length || !text_starts_like(label, "0000"))
        return false;
    for (size_t i = 0; i < label.length; i++)
        if (label.bytes[i] != first.bytes[i] &&
            !(is_digit(label.bytes[i]) && is_digit(first.bytes[i])))
            return false;
    return true;
}

static size_t read_periods(const Names *labels, Time *times)
{
    for (size_t i = 0; i < labels->count; i++)
        if (!is_period_like(names_text(labels, i), names_text(labels, 0)))
            return i;
    size_t *sorted = levels_sorted(labels);
    for (size_t i = 0; i < labels->count; i++)
        times[sorted[i]].value = (double)i;
    free(sorted);
    return labels->count;
}

static bool read_times(const Names *labels, const Recipe *recipe, Time *times, Error *error)
{
    size_t read = read_numbers(labels, times);
    if (read < labels->count)
        read = larger(read, read_dates(labels, order_of_dates(labels, recipe), times));
    if (read < labels->count)
        read = larger(read, read_periods(labels, times));
    return read == labels->count ||
           fail(
               error,
               "--forward cannot tell where \"%s\" comes in time\n"
               "Keep a column of numbers or of dates. If day and month are in doubt, say rg-design --dates.",
               SHOWN(names_text(labels, read)));
}

static int compare_times(const void *first, const void *second)
{
    double a = ((const Time *)first)->value, b = ((const Time *)second)->value;
    return (a > b) - (a < b);
}

bool rank_times(const Names *labels, const Recipe *recipe, size_t *rank_of, Error *error)
{
    Time *times = NEW(Time, labels->count);
    bool ok = read_times(labels, recipe, times, error);
    for (size_t i = 0; i < labels->count; i++)
        times[i].label = i;
    qsort(times, labels->count, sizeof *times, compare_times);
    for (size_t i = 0, rank = 0; i < labels->count; i++) {
        rank += i && times[i].value > times[i - 1].value ? 1 : 0;
        rank_of[times[i].label] = rank;
    }
    free(times);
    return ok;
}
