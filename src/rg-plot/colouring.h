// Dots coloured by a third variable: a label, or a number.
#pragma once

#include "figure.h"
#include "points.h"

// Each level has the colour of its place in levels_sorted.
bool draw_coloured(Figure *figure, const Points *points, size_t x, size_t y, size_t by,
                   Error *error);
