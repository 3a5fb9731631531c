// The watch for a null that nobody declared: a column's minimum that stands far below the rest.
#pragma once

#include "csv/numbers.h"

// Of either sign: 99, three nines or more (9.99, 9999), 999.25, 32767, 32768, and 1e30 or beyond.
bool is_customary_null(double value);

// Whether a customary null is too far from the column's other values to be one of them.
bool null_stands_far(double mark, Extent others);

// Made for each block in parallel, and merged in input order into one for the column.
typedef struct {
    double least, next; // the two lowest values that differ, if they are low enough to matter
    size_t count;       // of the least
    size_t row;         // where it first stands in its block, if it is suspect there
    size_t line;        // and so in its file
    const char *file;
} NullWatch;

#define EMPTY_NULL_WATCH ((NullWatch){.least = INFINITY, .next = INFINITY})

// Dropped rows must hold NaN by now.
NullWatch null_watch_of(const Block *block, const NumberColumn *column);
void null_watch_merge(NullWatch *total, const NullWatch *watch, const Block *block);
bool null_watch_judge(const NullWatch *total, Text column_name, Error *error);
