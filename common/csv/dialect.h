// How one file is written. This folder obeys it, and sniff/ finds it out.
#pragma once

#include "csv/column.h"
#include "csv/repeats.h"

// Complete before the file's first block is cut, and constant from then on.
typedef struct {
    const char *name;  // the file's
    char separator;    // ' ' stands for runs of blanks
    char point;        // the decimal mark
    Column *columns;   // in the file's own order
    size_t width;      // how many columns there are
    size_t widest;     // rows may have empty fields up to here
    size_t first_line; // of the data
    HeaderLines repeats;
} Dialect;

void dialect_free(Dialect *dialect);
