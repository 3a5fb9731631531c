// The watch for a null that nobody declared: a column's minimum that stands far below the rest.
#pragma once

#include "table/numbers.h"

typedef struct {
    double least, next; // the two lowest values that differ, if they are low enough to matter
    size_t count;       // of the least
    size_t row;         // where it first stands in its block, if it is suspect there
    size_t line;        // and so in its file
    const char *file;
} Lows;

#define NO_LOWS ((Lows){.least = INFINITY, .next = INFINITY})

// Dropped rows must hold NaN by now.
Lows lows_of(const Block *block, const NumberColumn *column);
void lows_merge(Lows *total, const Lows *lows, const Block *block);
bool lows_judge(const Lows *total, Text column_name, Error *error);
