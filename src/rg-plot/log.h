// A well log: tracks side by side along one depth, repeated for each well.
#pragma once

#include "kinds.h"
#include "line.h"

enum { MOST_WELLS = 12, MOST_TRACKS = 12, MOST_TYPED_CURVES = 4 };

typedef struct {
    size_t variable;
    const char *name; // above the track, or NULL
    const char *role; // in the key, or NULL
    int colour;
    double thickness;
    bool fills_first; // the gaps of its track's first curve
    Line *lines;      // for each well
} Curve;

// Either curves on one scale, or a strip of colours, whose one curve holds the codes of labels.
typedef struct {
    Curve *curves;
    size_t count;
    Curve low, high; // of an interval; they have no lines where there is none
    bool is_strip, is_target, logarithmic;
    bool is_overlay;     // drawn over the track before it, as neutron is over density
    double left, right;  // the scale's ends; equal until they are known
    const char *caption; // under a strip's name, or NULL
    size_t first_colour; // of a strip's levels
} Track;

typedef struct {
    Points points;
    size_t depth, filled; // variables
    Track *tracks;
    size_t track_count;
    size_t well_count;
    Extent depths[MOST_WELLS]; // that are shown of each well
    bool shares_depths;
} Log;

// Leaves every curve thinned, and every scale chosen. Free the log even if this fails.
bool log_read(Log *log, const Request *request, Error *error);
void log_free(Log *log);

// Reads COL[,COL...][:log][:LEFT:RIGHT], and adds that track to the log. After a comma may follow
// another, its overlay.
bool track_add_typed(Log *log, const char *text, Error *error);
void track_choose_scale(Track *track, const Log *log);
double track_grid_step(const Track *track); // of a linear scale

// Core plugs and the like, which are drawn as markers.
bool curve_is_sparse(const Curve *curve, const Log *log);

// A strip in one well, and the entries that its levels have in the key.
void strip_draw(Figure *figure, const Track *track, const Points *points, size_t well,
                Extent depths);
void strip_put_key(Figure *figure, const Track *track, const Points *points);
