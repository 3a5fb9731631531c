// Days are counted in years that start on 1 March, so that a leap day is the last of its year, and
// the months' lengths repeat every five: 153 days. libc's timegm and gmtime_r would do the same,
// but take a lock and cost more than reading a whole row.
#include "number/date.h"

#include <math.h>
#include <stdint.h>

enum {
    DAYS_IN_400_YEARS = 146097,
    EPOCH = 719468 + DAYS_IN_400_YEARS, // 1970-01-01, from 1 March of the year -400
};

static long days_before_year(long years)
{
    uint32_t count = (uint32_t)years; // never negative, and so divided at half the cost
    uint32_t days = 365 * count + count / 4 - count / 100 + count / 400;
    return days;
}

static long day_number(int year, int month, int day)
{
    long years = year + 400 - (month <= 2 ? 1 : 0), months = month <= 2 ? month + 9 : month - 3;
    return days_before_year(years) + (153 * months + 2) / 5 + day - 1 - EPOCH;
}

static bool is_leap_year(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

bool date_of_day(int year, int month, int day, double *days)
{
    static const int lengths[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (month < 1 || month > 12 || day < 1 || day > lengths[month - 1])
        return false;
    if (month == 2 && day == 29 && !is_leap_year(year))
        return false;
    *days = (double)day_number(year, month, day);
    return true;
}

bool date_is_in_range(double days)
{
    return days >= (double)day_number(0, 1, 1) && days < (double)day_number(10000, 1, 1);
}

DateParts date_parts(double days)
{
    // A fraction of a day is seldom exact, and 18:00 must not be taken for just before it.
    const double rounding = 1e-4; // of a second: twice what a double loses in the year 9999
    long seconds = (long)floor((days + EPOCH) * SECONDS_A_DAY + rounding);
    long count = seconds / SECONDS_A_DAY;

    long years = (count + 2) * 400 / DAYS_IN_400_YEARS;
    if (days_before_year(years) > count)
        years--;
    long into_year = count - days_before_year(years), months = (5 * into_year + 2) / 153;

    DateParts parts = {.year = (int)(years - 400 + (months >= 10 ? 1 : 0)),
                       .month = (int)(months >= 10 ? months - 9 : months + 3),
                       .day = (int)(into_year - (153 * months + 2) / 5 + 1),
                       .weekday = (int)((count + 2) % 7 + 1), // day 0 was a Wednesday
                       .hour = (int)(seconds % SECONDS_A_DAY / 3600)};
    parts.yearday = (int)(count - EPOCH - day_number(parts.year, 1, 1) + 1);
    return parts;
}

void buffer_put_date(Buffer *out, double days, bool with_time)
{
    double seconds = round(days * SECONDS_A_DAY), day = floor(seconds / SECONDS_A_DAY);
    DateParts parts = date_parts(day);
    buffer_printf(out, "%04d-%02d-%02d", parts.year, parts.month, parts.day);
    int second = (int)(seconds - day * SECONDS_A_DAY);
    if (with_time)
        buffer_printf(out, "T%02d:%02d:%02d", second / 3600, second / 60 % 60, second % 60);
}
