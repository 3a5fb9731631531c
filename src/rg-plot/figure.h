// A gnuplot script in the making.
#pragma once

#include "base/names.h"
#include "cli/tool.h"
#include "kernel/kernel.h"

typedef enum { FORMAT_TEXT = 1, FORMAT_SVG, FORMAT_PNG, FORMAT_PDF, FORMAT_SCRIPT } Format;

typedef struct {
    Format format;
    double width, height; // in hundreds of pixels
    Buffer script;        // settings and data
    Buffer plots;         // the parts of the plot command that is pending
    Buffer overlays;      // and those that go on top of the rest
    size_t blocks;
    bool has_ranges; // of its own, which it keeps even where there is nothing to draw
} Figure;

// Series count on from the measured one. A style that sets its own colour takes COLOUR_OWN.
enum {
    COLOUR_OWN = -3,
    COLOUR_FAINT,
    COLOUR_GUIDE,
    COLOUR_MEASURED,
    COLOUR_PREDICTED,
    COLOUR_FILLED
};
enum { COLOUR_BLACK = 6, COLOUR_COUNT }; // and then they come again

const char *colour_name(int colour); // "#rrggbb"

// The size of a font for the small print.
int figure_small_font(const Figure *figure);

#define BAND_FILL "fillstyle transparent solid 0.22 noborder"

// Users' text, as a string that gnuplot cannot take for anything else.
void figure_put_string(Buffer *out, const char *text);

// A command with one string: figure_set(figure, "xlabel", name).
void figure_set(Figure *figure, const char *what, const char *text);

// The same, with words of ours before the user's.
void figure_set_phrase(Figure *figure, const char *what, const char *prefix, const char *text);

// The extent, and that share of it more on each side. It is never empty, nor a single point.
Extent extent_with_margin(Extent extent, double margin);
void figure_set_range(Figure *figure, const char *axis, Extent extent, double margin);

// Ranges that fit whatever is drawn, with a little room around it.
void figure_fit_ranges(Figure *figure);

// Adds a named tic to an axis, once `set xtics ()` has cleared it.
void figure_add_tic(Figure *figure, const char *axis, const char *label, size_t place);
void figure_slant_crowded_tics(Figure *figure, const Names *labels); // of the x axis

// Points go between these two; a NaN leaves a gap. `style` follows gnuplot's "with".
// False if there was no point to draw.
void figure_begin_data(Figure *figure);
void figure_point(Figure *figure, const double *values, size_t count);
void figure_gap(Figure *figure);
bool figure_end_data(Figure *figure, const char *columns, const char *style, int colour,
                     const char *title);

// The same, as dots. Once the colours come again, the dots take other shapes.
void figure_end_dots(Figure *figure, int colour, double size, const char *title);

// For a line that later series must not hide.
void figure_end_line_on_top(Figure *figure, int colour, const char *title);

// A line of the key that has no data of its own.
void figure_key_entry(Figure *figure, const char *style, int colour, const char *title);

// A dashed guide such as "x" or "0".
void figure_guide(Figure *figure, const char *function, const char *title);
void figure_plot(Figure *figure); // issues the pending command

void figure_free(Figure *figure);
