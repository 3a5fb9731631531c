// Dates are numbers: days since 1970-01-01, in the Gregorian calendar, with times as fractions.
#pragma once

#include "base/text.h"

enum { SECONDS_A_DAY = 86400 };

typedef struct {
    int year, month, day; // the last two from 1
    int weekday, yearday; // Monday is 1, and so is 1 January
    int hour;
} DateParts;

// Whether its year has four digits at most.
bool date_is_in_range(double days);
DateParts date_parts(double days); // of one that is in range

// False if the month has no such day.
bool date_of_day(int year, int month, int day, double *days);

// Whether a date has a time of day, and with it a zone.
typedef enum { CLOCK_NONE, CLOCK_LOCAL, CLOCK_ZONED } ClockKind;

typedef struct {
    double days;       // in UTC, where a zone is given
    double as_written; // without regard to the zone
    ClockKind clock;
} IsoDate;

// A time without a zone may be many hours from the same time with one. A day alone suits either.
static inline bool clocks_differ(ClockKind a, ClockKind b)
{
    return a != b && a != CLOCK_NONE && b != CLOCK_NONE;
}

// Reads the whole of 2024-01-31, perhaps with T or a blank and 18:30[:00[.5]][Z|+02[:00]] after it.
bool date_read_iso(Text text, IsoDate *date);

// Which comes first in 01/02/2024. The two orders are numbered as in DATE_ORDERS.
typedef enum { ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST } DateOrder;
#define DATE_ORDERS "dmy|mdy"

// Reads the whole of a date in any spelling that we know, perhaps with a time and a zone.
// Without an order, it reads only what has one meaning.
bool date_read(Text text, DateOrder order, IsoDate *date);

// Whether it is a date in one order or the other.
bool date_is_spelt(Text text);

// Whether its year of two digits is one that date_read will not place, as in 31-Dec-45.
bool date_lacks_century(Text text);

// Whether its spelling is one that both orders share.
bool date_is_reversible(Text text);

// Whether it may be two years running, as 2011-12 is, rather than a month.
bool date_is_season(Text text);

// The order that the text proves, as 31/12/2024 does; or ORDER_UNKNOWN.
DateOrder date_order_shown(Text text);

// Reads the whole of 18:05[:30[.5]], 6:05 PM or 18.05.30, as a fraction of a day.
bool time_of_day_read(Text text, double *days);

// Writes 2024-01-31, or with the time 2024-01-31T18:30:00, of a date that is in range.
void buffer_put_date(Buffer *out, double days, bool with_time);
