// How one file is written. This folder obeys it, and sniff/ finds it out.
#pragma once

#include "csv/column.h"
#include "csv/repeats.h"
#include "unit/depth_step.h"

// The first column of numbers that has a depth's name.
typedef struct {
    bool exists, in_metres;
    size_t field;
    Conversion to_metres;
} DepthField;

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
    DepthField depth;
} Dialect;

void dialect_free(Dialect *dialect);
