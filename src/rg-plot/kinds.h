// The kinds of picture. Each reads its input, and leaves a whole script in the figure.
#pragma once

#include "base/file.h"
#include "figure.h"
#include "score/settings.h"

typedef struct {
    ScoreSettings score;
    const char *x, *y, *title;
    Strings tracks;
    int format;
} PlotSettings;

typedef struct {
    Figure *figure;
    const PlotSettings *settings;
    Strings paths;
} Request;

bool plot_scatter(const Request *request, Error *error);
bool plot_estimates(const Request *request, Error *error);
bool plot_fit(const Request *request, Error *error);
bool plot_residuals(const Request *request, Error *error);
bool plot_track(const Request *request, Error *error);
bool plot_trace(const Request *request, Error *error);
bool plot_path(const Request *request, Error *error);
bool plot_qq(const Request *request, Error *error);
bool plot_influence(const Request *request, Error *error);
bool plot_effect(const Request *request, Error *error);
bool plot_roc(const Request *request, Error *error);
bool plot_pr(const Request *request, Error *error);
bool plot_calibration(const Request *request, Error *error);
bool plot_confusion(const Request *request, Error *error);

// Where each file is a series of its own: how many there are, and one of them.
static inline size_t series_count(const Request *request)
{
    return request->paths.count ? request->paths.count : 1;
}

static inline Strings series_path(const Request *request, size_t series)
{
    return (Strings){request->paths.items + series, request->paths.count ? 1 : 0};
}

// The file's name where there are several, else `alone`.
static inline const char *series_title(const Request *request, size_t series, const char *alone)
{
    return request->paths.count > 1 ? file_base_name(request->paths.items[series]) : alone;
}
