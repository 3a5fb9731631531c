// Rows of output: CSV for a program, or aligned columns for a person at a terminal.
#pragma once

#include "base/grid.h"
#include "cli/output.h"

// Set the first two; the rest starts zeroed.
typedef struct {
    Output *output;
    bool aligned;
    Grid grid;
    Buffer text;
    Error error; // of the first write that failed; no other is tried
} Sheet;

void sheet_add_text(Sheet *sheet, Text text);
void sheet_add_heading(Sheet *sheet, Text text);               // of a column of numbers
void sheet_add_number(Sheet *sheet, double value, int digits); // CSV has every digit
void sheet_end_row(Sheet *sheet);

// Writes what is left, and reports any write that failed.
bool sheet_finish(Sheet *sheet, Error *error);
void sheet_free(Sheet *sheet);
