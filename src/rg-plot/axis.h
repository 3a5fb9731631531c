// An axis along which a variable is drawn: its name, its scale and its range.
#pragma once

#include "figure.h"
#include "points.h"

// Takes ":log" off the end of a term. False if it is not there.
bool cut_log(Text *text);

// The same for COL[:log], unless the whole of it is the name of a column.
bool cut_log_of_column(const Table *table, Text *text);

// Adds the variable that COL[:log] names.
bool axis_add_variable(Points *points, const char *text, Reading reading, size_t *variable,
                       Error *error);

// Names the axis, "x" or "y", after the variable and, for a date, writes dates at its tics.
void axis_label(Figure *figure, const char *axis, const Points *points, size_t variable);

// 1, 2 or 5 times a power of 10, such that the length holds from four to ten of them.
double round_step(double length);

// The extent of all but the outermost hundredth at each end. The values are left sorted.
Extent bulk_of_values(double *values, size_t count);

// Whether the bulk would be pressed into a third of the whole.
static inline bool has_spikes(Extent whole, Extent bulk)
{
    double length = bulk.most - bulk.least;
    return length > 0 && 3 * length < whole.most - whole.least;
}

// What one or more series need of an axis.
typedef struct {
    Extent extent;
    bool logarithmic, is_depth;
} Scale;

#define EMPTY_SCALE ((Scale){EMPTY_EXTENT})

void scale_include(Scale *scale, const Points *points, size_t variable);

// Name, scale and range at once, for an axis that has one variable.
void axis_set(Figure *figure, const char *axis, const Points *points, size_t variable);

// The range holds the scale, with a margin. On the y axis, a depth runs downward.
void axis_set_scale(Figure *figure, const char *axis, Scale scale);
