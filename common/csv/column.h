// What is known of one column of one file. sniff/types.c decides it, before any row is read, and
// from then on every thread may read it.
#pragma once

#include "csv/missing.h"

typedef enum { COLUMN_NUMBER, COLUMN_DATE, COLUMN_TEXT } ColumnType;

typedef struct Column Column;

// How to read a cell that is wanted as a number, but is neither a plain one nor missing.
// The styles of users' tables are in sniff/styles.c. Both functions run in parallel.
typedef struct {
    bool (*read)(const Column *column, Text cell, char point, double *value);
    const char *(*remedy)(const Column *column, Text cell); // for one that cannot be read
} CellStyle;

struct Column {
    Text name;
    char *unit; // from a row of units; else NULL
    ColumnType type;
    const CellStyle *style;
    const MissingMarks *marks;
    const char *doubtful_mark; // a default mark that may be one of its labels; else NULL
    bool is_identifier;        // text, with nearly every value different
    bool is_one_word; // text on the evidence of one word, which may yet prove a missing mark
};

// Plain numbers and nothing else, as in a design.
extern const CellStyle plain_style;
