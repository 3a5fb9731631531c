// The measured values less the predicted, and their running mean.
#include "base/memory.h"
#include "line.h"
#include "series.h"

enum { FEWEST_ROWS = 20, WINDOWS = 60 }; // of a running mean

static double residual_of(const void *context, const double *point)
{
    const Points *points = context;
    return point[points->truth] - point[points->predicted];
}

// Sums by weight, over a short stretch of the axis or over a window of many.
typedef struct {
    double weight, x, residual;
} Sums;

typedef struct {
    const Series *series;
    size_t residual;
    Sums stretches[STRETCHES];
    double weight;
} RunningMean;

static void add_row(void *context, const double *point)
{
    RunningMean *mean = context;
    const Points *points = &mean->series->points;
    double x = point[mean->series->x], residual = point[mean->residual];
    double weight = point_weight(points, point);
    if (isunordered(x, residual))
        return;
    Sums *sums = &mean->stretches[points_place(points, mean->series->x, x, STRETCHES)];
    sums->weight += weight;
    sums->x += weight * x;
    sums->residual += weight * residual;
    mean->weight += weight;
}

// The window holds the nearest rows in order of x, an eighth of them on each side, with weights
// that fall away as a parabola. It narrows towards the ends, so that the curve reaches into the
// tails.
static Sums sums_around(const RunningMean *mean, double centre)
{
    double narrowest = fmax(0.005, FEWEST_ROWS / mean->series->points.rows / 2);
    double reach = fmax(fmin(0.125, fmin(centre, 1 - centre)), narrowest);
    Sums window = {0};
    double below = 0;
    for (const Sums *sums = mean->stretches; sums < mean->stretches + STRETCHES; sums++) {
        double distance = ((below + sums->weight / 2) / mean->weight - centre) / reach;
        double share = fmax(1 - distance * distance, 0);
        below += sums->weight;
        window.weight += share * sums->weight;
        window.x += share * sums->x;
        window.residual += share * sums->residual;
    }
    return window;
}

static bool draw_running_mean(const Series *series, size_t residual, Error *error)
{
    if (series->points.rows < FEWEST_ROWS)
        return true;
    RunningMean *mean = NEW(RunningMean, 1);
    mean->series = series;
    mean->residual = residual;
    bool ok = points_visit(&series->points, add_row, mean, error);
    Figure *figure = series->figure;
    figure_begin_data(figure);
    for (int i = 0; i <= WINDOWS; i++) {
        Sums window = sums_around(mean, (1 - cos(M_PI * i / WINDOWS)) / 2);
        if (window.weight > 0)
            figure_point(figure,
                         (double[]){window.x / window.weight, window.residual / window.weight}, 2);
    }
    int colour = series->by == NO_VARIABLE ? COLOUR_PREDICTED : COLOUR_BLACK;
    figure_end_line_on_top(figure, series_is_alone(series) ? colour : (int)series->number,
                           series->number == 0 ? "running mean" : NULL);
    free(mean);
    return ok;
}

static bool draw_residuals(Series *series, Error *error)
{
    Points *points = &series->points;
    if (!series_require_numbers(series, error))
        return false;
    size_t residual = points_add_formula(points, residual_of, points);
    points->required = residual;
    if (!points_read(points, residual, error))
        return false;
    scale_include(&series->across, points, series->x);
    scale_include(&series->up, points, residual);
    extent_include(&series->up.extent, 0);
    figure_set_phrase(series->figure, "ylabel", "measured less predicted ", points->target);
    return series_draw_rows(series, residual, series_title(series->request, series->number, "rows"),
                            error) &&
           draw_running_mean(series, residual, error);
}

bool plot_residuals(const Request *request, Error *error)
{
    if (!plot_series(request, draw_residuals, error))
        return false;
    figure_guide(request->figure, "0", "no error");
    figure_plot(request->figure);
    return true;
}
