// Points as dots, however many there are.
#pragma once

#include "figure.h"
#include "points.h"

typedef struct {
    size_t x, y;
    size_t by; // a label or a number that colours the dots; or NO_VARIABLE, for these:
    int colour;
    const char *title;

    bool is_layer;        // one of several, so that a density would hide the others
    bool is_unkeyed;      // the key has the levels already
    const size_t *places; // where each level stands, if x is a level's code and a little; or NULL
} Scatter;

// A level has the colour of its place in levels_sorted.
bool draw_scatter(Figure *figure, const Points *points, Scatter scatter, Error *error);
