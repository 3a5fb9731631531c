// Points as dots, however many there are.
#pragma once

#include "figure.h"
#include "points.h"

// Dots; or, where they are too many to tell apart, their density.
bool draw_scatter(Figure *figure, const Points *points, size_t x, size_t y, const char *title,
                  Error *error);

// Dots that go over something else: of evenly spaced rows, where there are too many.
typedef struct {
    size_t x, y;
    size_t group, level; // only the rows where that variable has this code, unless NO_VARIABLE
    int colour;
    const char *title;
    Formula *position; // gives x in place of the variable, unless it is NULL
    const void *context;
} Dots;

bool draw_dots(Figure *figure, const Points *points, const Dots *dots, Error *error);

// Whether the rows are too many for a dot each.
bool points_are_crowded(const Points *points);
double dot_size(const Points *points);

// Which of so many equal parts of the extent holds the value.
static inline size_t place_in(Extent extent, double value, size_t places)
{
    double share = (value - extent.least) / (extent.most - extent.least);
    if (share >= 1)
        return places - 1;
    return share > 0 ? (size_t)(share * (double)places) : 0;
}

// The same along a variable's own axis.
static inline size_t place_along(const Points *points, size_t variable, double value, size_t places)
{
    Extent extent = points_extent(points, variable);
    return place_in((Extent){points_scaled(points, variable, extent.least),
                             points_scaled(points, variable, extent.most)},
                    points_scaled(points, variable, value), places);
}
