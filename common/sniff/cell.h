// What one field looks like, for the guesses about a table and for the remedy of a bad value.
#pragma once

#include "csv/missing.h"

// The kinds of number come last, from CELL_INTEGER on.
typedef enum {
    CELL_MISSING,
    CELL_WORD,
    CELL_INTEGER,
    CELL_POINT,     // a number whose decimal mark must be the point
    CELL_COMMA,     // likewise the comma
    CELL_EITHER,    // 1,234 or 1.234
    CELL_FORMATTED, // meant as a number, but shown as 12%, $5, (7) or 1 234
} CellKind;

// In bytes: 17 digits with a three-byte blank between groups, a sign and a currency fit in this.
enum { LONGEST_FORMATTED_NUMBER = 48 };

CellKind number_kind(Text field); // of bare figures; anything else is a word
CellKind cell_kind(const MissingMarks *marks, Text field);

static inline bool cell_is_number(CellKind kind)
{
    return kind >= CELL_INTEGER;
}
