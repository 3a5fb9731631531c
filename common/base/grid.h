// A small table for people to read: text to the left of its column, numbers to the right.
#pragma once

#include "base/text.h"

typedef struct {
    char *text;
    bool right, ends_row;
} GridCell;

// Zeroed, it is empty.
typedef struct {
    GridCell *cells;
    size_t count;
} Grid;

void grid_add_text(Grid *grid, Text text);
void grid_add_heading(Grid *grid, Text text);               // of a column of numbers
void grid_add_number(Grid *grid, double value, int digits); // nothing for NaN
void grid_end_row(Grid *grid);
void grid_free(Grid *grid);

size_t width_on_screen(Text text);

// Each writes the grid, and empties it. In Markdown, the first row is the table's header.
void grid_put(Buffer *out, Grid *grid);
void grid_put_markdown(Buffer *out, Grid *grid);

// Writes text that Markdown will show as it is, within a line.
void buffer_put_markdown(Buffer *out, Text text);
