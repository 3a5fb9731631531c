// The held-out loss along a path of penalties, as --path writes it.
#include "base/memory.h"
#include "kinds.h"
#include "points.h"

// The variables, in the order of their adding.
enum { PENALTY, LOSS, STD_ERROR, NONZERO, PATH_WIDTH };

typedef struct {
    Figure *figure;
    double best[PATH_WIDTH];
} Path;

static bool read_path(Points *points, const Request *request, Error *error)
{
    static const char *const names[PATH_WIDTH] = {"penalty", "loss", "std_error", "nonzero"};
    if (request->paths.count > 1)
        return fail_usage(error, "path draws one file");
    for (size_t i = 0; i < PATH_WIDTH; i++) {
        if (table_column_like(&points->table, text_of(names[i])) == NOT_FOUND)
            return fail(error,
                        "%s: no column is named %s, so this is no path of penalties\n"
                        "Write one with a fitter's --l1 cv --path FILE, or --l2 cv.",
                        points->table.name, names[i]);
        size_t variable;
        if (!points_add_typed(points, names[i], AS_NUMBERS, &variable, error))
            return false;
    }
    points->variables[PENALTY].logarithmic = true;
    return points_read(points, PENALTY, error);
}

// Of equal losses the best is the greater penalty, whose model is the simpler.
static void put_loss(void *context, const double *point)
{
    Path *path = context;
    figure_point(path->figure, (double[]){point[PENALTY], point[LOSS]}, 2);
    bool tied = point[LOSS] == path->best[LOSS] && point[PENALTY] > path->best[PENALTY];
    if (!isnan(point[PENALTY]) && (point[LOSS] < path->best[LOSS] || tied))
        memcpy(path->best, point, sizeof path->best);
}

static void put_error(void *context, const double *point)
{
    const double band[] = {point[PENALTY], point[LOSS] - point[STD_ERROR],
                           point[LOSS] + point[STD_ERROR]};
    figure_point(context, band, COUNT_OF(band));
}

static void put_nonzero(void *context, const double *point)
{
    figure_point(context, (double[]){point[PENALTY], point[NONZERO]}, 2);
}

static void set_axes(Figure *figure, const Points *points)
{
    Extent penalties = points_extent(points, PENALTY);
    double most_nonzero = fmax(points_extent(points, NONZERO).most, 1);
    buffer_printf(&figure->script,
                  "set logscale x\nset xrange [%e:%e]\nset format x '%%g'\n"
                  "set xlabel 'penalty'\nset ylabel 'held-out loss'\n"
                  "set key height 2\nset border 11\nset y2range [0:%f]\n"
                  "set y2tics nomirror %s\n",
                  penalties.least / 1.2, penalties.most * 1.2, 1.04 * most_nonzero,
                  most_nonzero < 10 ? "1" : "autofreq");
    if (figure->format != FORMAT_TEXT) // where it would be written across the curves
        figure_set(figure, "y2label", "nonzero coefficients");
}

static void mark_best(Figure *figure, const double *best)
{
    if (isinf(best[LOSS]))
        return;
    buffer_printf(&figure->script,
                  "set arrow from first %.17e, graph 0 to first %.17e, graph 1 nohead dashtype 2 "
                  "linecolor rgb '%s'\n",
                  best[PENALTY], best[PENALTY], colour_name(COLOUR_PREDICTED));
    char *title = string_printf("least loss, at %.3g (%.0f nonzero)", best[PENALTY], best[NONZERO]);
    figure_begin_data(figure);
    figure_point(figure, (double[]){best[PENALTY], best[LOSS]}, 2);
    figure_end_data(figure, "1:2", "points pointtype 7 pointsize 1.3", COLOUR_PREDICTED, title);
    free(title);
}

static bool draw_path(Figure *figure, const Points *points, Error *error)
{
    set_axes(figure, points);
    if (figure->format != FORMAT_TEXT) {
        figure_begin_data(figure);
        if (!points_visit(points, put_error, figure, error))
            return false;
        figure_end_data(figure, "1:2:3", "filledcurves " BAND_FILL, COLOUR_MEASURED,
                        "one standard error");
    }
    figure_begin_data(figure);
    if (!points_visit(points, put_nonzero, figure, error))
        return false;
    figure_end_data(figure, "1:2 axes x1y2", "steps linewidth 1.2", COLOUR_GUIDE,
                    "nonzero coefficients");

    Path path = {figure, .best[LOSS] = INFINITY};
    figure_begin_data(figure);
    if (!points_visit(points, put_loss, &path, error))
        return false;
    figure_end_data(figure, "1:2", "linespoints linewidth 2 pointtype 7 pointsize 0.4",
                    COLOUR_MEASURED, "loss");
    mark_best(figure, path.best);
    figure_plot(figure);
    return true;
}

bool plot_path(const Request *request, Error *error)
{
    Points points;
    bool ok = points_open(&points, request->paths, &request->settings->score, error) &&
              read_path(&points, request, error) && draw_path(request->figure, &points, error);
    points_free(&points);
    return ok;
}
