// A table's rows as points, kept until their extent is known, and thinned to what a picture shows.
#pragma once

#include "base/spool.h"
#include "figure.h"
#include "score/predictions.h"

typedef enum {
    VALUE_X,
    VALUE_TRUTH,
    VALUE_PREDICTED,
    VALUE_LOW,
    VALUE_HIGH,
    VALUE_RESIDUAL, // this one is not stored
    VALUE_KINDS
} ValueKind;

typedef struct {
    double values[VALUE_RESIDUAL]; // NaN where missing
    double weight;                 // its count, trials and weight multiplied; NaN if one is missing
    size_t group;
} Point;

static inline double point_value(const Point *point, ValueKind kind)
{
    if (kind == VALUE_RESIDUAL)
        return point->values[VALUE_TRUTH] - point->values[VALUE_PREDICTED];
    return point->values[kind];
}

typedef struct {
    Spool spool;
    size_t count;
    double rows; // that the points stand for, by their counts
    Extent extents[VALUE_KINDS];
    Names groups;
    char *target;
    bool probabilities; // the truth is 0 or 1, and the prediction its probability
    bool shares;        // or the truth is the share of some trials that succeeded
    bool weighted;      // by --weight
} Points;

// `x` names a term, or is NULL. With `by_well`, a WELL column stands in for --by.
bool points_read(Points *points, Strings paths, const ScoreSettings *settings, const char *x,
                 bool by_well, Error *error);

// A trace's iterations as x, and its losses as the prediction.
bool points_read_trace(Points *points, Strings paths, const ScoreSettings *settings, Error *error);
void points_free(Points *points);

#define ALL_GROUPS SIZE_MAX

// Dots; or, where they are too many to tell apart, their density.
bool draw_scatter(Figure *figure, const Points *points, ValueKind x, ValueKind y, const char *title,
                  Error *error);

typedef struct {
    ValueKind kind; // drawn along VALUE_X
    size_t group;
    bool gaps;        // break the line where values or rows are missing
    bool logarithmic; // x will be drawn so
    const char *columns, *style, *title;
    int colour;
} Line;

// Keeps each stretch's least and greatest value, so that no spike is lost.
bool draw_line(Figure *figure, const Points *points, const Line *line, Error *error);
