// Dates are numbers: days since 1970-01-01, in the Gregorian calendar, with times as fractions.
#pragma once

#include "base/text.h"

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

typedef struct {
    double days;       // in UTC, where a zone is given
    double as_written; // without regard to the zone
} IsoDate;

// Reads the whole of 2024-01-31, perhaps with T or a blank and 18:30[:00[.5]][Z|+02[:00]] after it.
bool date_read_iso(Text text, IsoDate *date);
