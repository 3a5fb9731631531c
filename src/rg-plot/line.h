// Lines thinned to what a picture can show. The axis is cut into stretches, and each keeps its
// least and greatest value, so that no spike is lost.
#pragma once

#include "figure.h"
#include "points.h"

enum { STRETCHES = 1200 };

typedef struct {
    double x, value;
} Vertex;

typedef struct {
    size_t rows, values;
    Extent span; // of x, over the rows that have a value
    Vertex least, most;
    double first; // value, in file order
} Stretch;

typedef struct {
    Stretch stretches[STRETCHES];
    size_t rows, values;
    size_t runs; // of values in consecutive rows
    bool in_run;
    double mean_step; // from one stretch with rows to the next, in stretches
} Line;

typedef struct {
    size_t x, value;
    size_t group;          // a line for each of its levels; or NO_VARIABLE, for one of all rows
    const Extent *extents; // of x, for each line; NULL for that of all rows
    bool logarithmic;      // x will be drawn so, though it may be 0
} Thinning;

// The lines, which the caller frees; NULL after a fault.
Line *thin_lines(const Points *points, const Thinning *thinning, Error *error);

// A run of stretches with values, from `first` to `last`, that no gap breaks.
typedef struct {
    size_t first, last;
} Segment;

// Finds the first segment at or after `from`. False if there is none.
bool line_segment(const Line *line, size_t from, Segment *segment);

// Whether the values are a smooth function of x, and not a scribble.
bool line_is_smooth(const Line *line);

typedef struct {
    bool upright; // x runs along the vertical axis
    bool gaps;    // break the line where values or rows are missing
    const char *style, *title;
    int colour;
    const Line *meets; // whose gaps this line fills, and whose ends it is drawn up to; or NULL
} Pen;

void draw_line(Figure *figure, const Line *line, const Pen *pen);

// Markers for the values that have a gap on each side, which a line would lose.
void draw_lone_values(Figure *figure, const Line *line, const Pen *pen);

// The band is cut off where it leaves the values that are shown.
void draw_band(Figure *figure, const Line *low, const Line *high, Extent shown, const Pen *pen);
