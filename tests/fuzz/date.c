// A date that is read lies in the calendar, agrees between the readers, and is written exactly.
#include "number/date.h"

#include <math.h>

#include "fuzz.h"
#include "number/number.h"

static void check_date(Text text, DateOrder order)
{
    IsoDate date, other;
    if (!date_read(text, order, &date))
        return;
    if (!date_is_spelt(text) || fabs(date.days - date.as_written) >= 1)
        abort();
    // The fast reader of timestamps, against the general one.
    if (date_read_iso(text, &other) && other.days != date.days)
        abort();
    // What needs no order has the same meaning in the order that it shows.
    if (order == ORDER_UNKNOWN &&
        (!date_read(text, date_order_shown(text), &other) || other.days != date.days))
        abort();

    double again;
    if (!date_is_in_range(date.as_written))
        return;
    DateParts parts = date_parts(date.as_written);
    if (!date_of_day(parts.year, parts.month, parts.day, &again) ||
        fabs(again - date.as_written) > 1)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Text text = {(const char *)data, size};
    check_date(text, ORDER_UNKNOWN);
    check_date(text, DAY_FIRST);
    check_date(text, MONTH_FIRST);
    time_of_day_read(text, &(double){0});
    return 0;
}
