// Rows of output: CSV for a program; or, for a person, rounded and aligned, on a terminal or in
// Markdown. The first row is the header.
#pragma once

#include "base/grid.h"
#include "cli/output.h"

typedef struct {
    Output *output;
    bool aligned; // it is for a person
    bool markdown;
    Grid grid;
    Buffer text;
    Error error; // of the first write that failed; no other is tried
} Sheet;

Sheet sheet_open(Output *output, bool markdown);

// A whole row, as "term,df,p_value": so many columns of text, and then numbers.
void sheet_add_header(Sheet *sheet, const char *names, size_t text_columns);

void sheet_add_text(Sheet *sheet, Text text);
void sheet_add_heading(Sheet *sheet, Text text);               // of a column of numbers
void sheet_add_number(Sheet *sheet, double value, int digits); // CSV has every digit
void sheet_end_row(Sheet *sheet);

// Writes what is left, and reports any write that failed.
bool sheet_finish(Sheet *sheet, Error *error);
void sheet_free(Sheet *sheet);
