// A gnuplot script in the making, and its drawing.
#pragma once

#include "cli/tool.h"

typedef enum { FORMAT_TEXT = 1, FORMAT_SVG, FORMAT_PNG, FORMAT_PDF, FORMAT_SCRIPT } Format;

typedef struct {
    Format format;
    double width, height; // in hundreds of pixels
    Buffer script;        // settings and data
    Buffer plots;         // the parts of the plot command that is pending
    size_t blocks;
} Figure;

// Series count on from the measured one. A style that sets its own colour takes COLOUR_OWN.
enum { COLOUR_OWN = -2, COLOUR_GUIDE, COLOUR_MEASURED };

// Users' text, as a string that gnuplot cannot take for anything else.
void figure_put_string(Buffer *out, const char *text);

// A command with one string: figure_set(figure, "xlabel", name).
void figure_set(Figure *figure, const char *what, const char *text);

// Points go between these two; a NaN leaves a gap. `style` follows gnuplot's "with".
// False if there was no point to draw.
void figure_begin_data(Figure *figure);
void figure_point(Figure *figure, const double *values, size_t count);
bool figure_end_data(Figure *figure, const char *columns, const char *style, int colour,
                     const char *title);

// A dashed guide such as "x" or "0".
void figure_guide(Figure *figure, const char *function, const char *title);
void figure_plot(Figure *figure); // issues the pending command

bool figure_draw(Figure *figure, Output *output, Error *error);
void figure_free(Figure *figure);
