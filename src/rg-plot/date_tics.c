// gnuplot's own time axes want seconds, and the points are in days; so the tics are placed here.
#include "date_tics.h"

#include <math.h>

#include "base/memory.h"
#include "number/date.h"

enum { MOST_STEPS = 5 }; // whose labels still fit across a terminal
enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = SECONDS_A_DAY };

static const double days_a_month = 365.25 / 12;

// The least of the steps that crosses the span in few enough; or 0.
static long choose_step(const int *steps, size_t count, double span)
{
    for (size_t i = 0; i < count; i++)
        if (span <= (double)MOST_STEPS * steps[i])
            return steps[i];
    return 0;
}

// A tic names its day too, unless all the tics share one.
static void put_tic_at_second(Buffer *script, const char *axis, long second, long step,
                              bool names_day)
{
    double days = (double)second / DAY;
    long clock = second - DAY * (long)floor(days);
    DateParts date = date_parts(floor(days));
    buffer_printf(script, "set %stics add ('", axis);
    if (step >= DAY)
        buffer_printf(script, "%04d-%02d-%02d", date.year, date.month, date.day);
    else if (names_day)
        buffer_printf(script, "%02d-%02d ", date.month, date.day);
    if (step < DAY)
        buffer_printf(script, "%02ld:%02ld", clock / HOUR, clock % HOUR / MINUTE);
    if (step < MINUTE)
        buffer_printf(script, ":%02ld", clock % MINUTE);
    buffer_printf(script, "' %.17e)\n", days);
}

static void put_even_tics(Buffer *script, const char *axis, Extent days, long step)
{
    bool names_day = step >= HOUR && floor(days.least) != floor(days.most);
    long first = (long)ceil(round(days.least * DAY) / (double)step) * step;
    long last = lround(days.most * DAY);
    for (long second = first; second <= last; second += step)
        put_tic_at_second(script, axis, second, step, names_day);
}

static void put_monthly_tics(Buffer *script, const char *axis, Extent days, long step)
{
    DateParts first = date_parts(days.least), last = date_parts(days.most);
    long first_month = 12L * first.year + first.month - 1;
    long last_month = 12L * last.year + last.month - 1;
    for (long month = first_month / step * step; month <= last_month; month += step) {
        int year = (int)(month / 12), month_of_year = (int)(month % 12) + 1;
        double day;
        if (!date_of_day(year, month_of_year, 1, &day))
            continue;
        buffer_printf(script, "set %stics add ('%04d", axis, year);
        if (step < 12)
            buffer_printf(script, "-%02d", month_of_year);
        buffer_printf(script, "' %.17e)\n", day);
    }
}

void put_date_tics(Buffer *script, const char *axis, Extent days)
{
    static const int seconds[] = {1,      2,          5,          15,          30,
                                  MINUTE, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE,
                                  HOUR,   2 * HOUR,   3 * HOUR,   6 * HOUR,    12 * HOUR,
                                  DAY,    2 * DAY,    4 * DAY,    7 * DAY,     14 * DAY};
    static const int months[] = {1,   2,   3,    6,    12,   24,    60,   120,
                                 240, 600, 1200, 2400, 6000, 12000, 30000};
    if (extent_is_empty(days) || !date_is_in_range(days.least) || !date_is_in_range(days.most))
        return;
    double span = days.most - days.least;
    long step = span > 0 ? choose_step(seconds, COUNT_OF(seconds), span * DAY) : DAY;
    buffer_printf(script, "set %stics ()\n", axis);
    if (step)
        put_even_tics(script, axis, days, step);
    else
        put_monthly_tics(script, axis, days,
                         choose_step(months, COUNT_OF(months), span / days_a_month));
}
