// The watch for a null that nobody declared: a value that stands far from the rest of its column.
#pragma once

#include "csv/numbers.h"

// Of either sign: 99, three nines or more (9.99, 9999), 999.25, 32767, 32768, and 1e30 or beyond.
bool is_customary_null(double value);

// Databases write 0001-01-01 and 9999-12-31 for no date.
bool is_null_date(double days);

// Whether a customary null is too far from the column's other values to be one of them.
bool null_stands_far(double mark, Extent others);

typedef struct {
    double value;          // in the unit that the job wants
    Conversion conversion; // by which it came there from the file's
    bool is_date;
    size_t count; // 0 if there is no such value
    size_t row;   // where it first stands in its block
    size_t line;  // and so in its file
    const char *file;
} NullSuspect;

// Made for each block in parallel, and merged in input order into one for the column.
// Customary nulls are kept apart from the ordinary values, so that none can hide another.
typedef struct {
    Extent known; // of a model's training values, which are real whatever they look like
    Extent ordinary;
    NullSuspect low_mark, high_mark; // the outermost; exact if they lie outside `ordinary`
    double second_mark;              // the next above `low_mark`, or 0
    NullSuspect least;               // of the ordinary values, if it is low enough to matter
    double next;                     // the ordinary value above that
    size_t rows;
} NullWatch;

#define EMPTY_NULL_WATCH                                                                           \
    ((NullWatch){.known = EMPTY_EXTENT, .ordinary = EMPTY_EXTENT, .next = INFINITY})

// Dropped rows must hold NaN by now.
NullWatch null_watch_of(const Block *block, const NumberColumn *column);
void null_watch_merge(NullWatch *total, const NullWatch *watch, const Block *block);
bool null_watch_judge(const NullWatch *total, Text column_name, Error *error);

// For a stream that may never end: judges each customary null by the rows above it and the known
// values. Call it before the block's own watch is merged.
bool null_watch_judge_so_far(const NullWatch *total, const NullWatch *watch, const Block *block,
                             const NumberColumn *column, Error *error);
