#include "series.h"

#include "base/memory.h"
#include "scatter.h"
#include "score/tagged.h"

// -y T[:log] chooses the column pred(T), unless options name the columns of another program.
static bool choose_target(Series *series, Error *error)
{
    Points *points = &series->points;
    Text name = text_of(series->request->settings->y);
    series->target_is_logarithmic = cut_log_of_column(&points->table, &name);
    if (!name.length || points->settings.pred || points->settings.prob)
        return true;
    size_t column = table_column_like(&points->table, name);
    Term *target = term_of_header(column == NOT_FOUND ? name : points->table.columns[column].name);
    column = header_find(&points->table, TAG_PREDICTION, target, points->table.width);
    term_free(target);
    if (column == NOT_FOUND)
        return fail(error,
                    "%s: no column is named pred(%s)\n"
                    "-y names the target; for any two columns, draw rg-plot scatter.",
                    points->table.name, SHOWN(name));
    points->settings.pred = points->table.columns[column].name.bytes;
    return true;
}

static bool open_series(Series *series, Error *error)
{
    const PlotSettings *settings = series->request->settings;
    Points *points = &series->points;
    if (!points_open(points, series_path(series->request, series->number), &settings->score, error))
        return false;
    if ((settings->y && !choose_target(series, error)) || !points_add_predictions(points, error))
        return false;
    series->x = points->predicted;
    series->by = NO_VARIABLE;
    if (settings->x && !axis_add_variable(points, settings->x, AS_NUMBERS, &series->x, error))
        return false;
    return !settings->score.by ||
           axis_add_variable(points, settings->score.by, AS_EITHER, &series->by, error);
}

bool plot_series(const Request *request, SeriesPainter *paint, Error *error)
{
    if (request->settings->score.by && series_count(request) > 1)
        return fail_usage(error, "each file has a colour of its own, so --by is for one file");
    Series series = {request, request->figure, .across = EMPTY_SCALE, .up = EMPTY_SCALE};
    bool ok = true;
    for (; ok && series.number < series_count(request); series.number++) {
        ok = open_series(&series, error) && paint(&series, error);
        if (ok && series.number == 0 && request->settings->x)
            axis_label(series.figure, "x", &series.points, series.x);
        else if (ok && series.number == 0)
            figure_set_phrase(series.figure, "xlabel", "predicted ", series.points.target);
        points_free(&series.points);
    }
    axis_set_scale(series.figure, "x", series.across);
    axis_set_scale(series.figure, "y", series.up);
    return ok;
}

bool series_require_numbers(const Series *series, Error *error)
{
    if (!series->points.probabilities)
        return true;
    return fail_usage(error, "these are probabilities, which this picture would not show well\n"
                             "Draw rg-plot calibration, or rg-plot fit -x COLUMN.");
}

bool series_draw_rows(const Series *series, size_t y, const char *title, Error *error)
{
    Scatter scatter = {series->x,           y,     series->by,
                       (int)series->number, title, !series_is_alone(series)};
    return draw_scatter(series->figure, &series->points, scatter, error);
}
