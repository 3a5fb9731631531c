// What fit and residuals share: each file of predictions is a series, on common axes.
#pragma once

#include "axis.h"
#include "kinds.h"

typedef struct {
    const Request *request;
    Figure *figure;
    size_t number; // of the file at hand
    Points points; // its rows
    size_t x, by;  // variables: that of -x, or else the prediction; that of --by, or NO_VARIABLE
    Scale across, up;
    bool target_is_logarithmic;
} Series;

// Is given each file with its variables added, and reads it.
typedef bool SeriesPainter(Series *series, Error *error);

bool plot_series(const Request *request, SeriesPainter *paint, Error *error);

// Probabilities of two classes would only be two rows of dots.
bool series_require_numbers(const Series *series, Error *error);

// Of one file, its dots or their density, coloured by --by. Of several, a colour for each.
bool series_draw_rows(const Series *series, size_t y, const char *title, Error *error);

static inline bool series_is_alone(const Series *series)
{
    return series_count(series->request) == 1;
}
