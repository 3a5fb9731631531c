// The measured values and the predicted: against each other, along a column, and as residuals.
#include "date_axis.h"
#include "kinds.h"
#include "line.h"
#include "scatter.h"

static bool open_numbers(Points *points, const Request *request, Error *error)
{
    if (!points_open(points, request->paths, &request->settings->score, error) ||
        !points_add_predictions(points, error))
        return false;
    if (points->probabilities)
        return fail_usage(error, "these are probabilities, which this picture would not show well\n"
                                 "Draw rg-plot calibration, or rg-plot fit -x COLUMN.");
    return true;
}

static bool draw_against_predicted(Points *points, const Request *request, Error *error)
{
    Figure *figure = request->figure;
    if (!open_numbers(points, request, error) || !points_read(points, points->predicted, error))
        return false;
    Extent both = points_extent(points, points->predicted);
    extent_unite(&both, points_extent(points, points->truth));
    figure_set_phrase(figure, "xlabel", "predicted ", points->target);
    figure_set_phrase(figure, "ylabel", "measured ", points->target);
    figure_set_range(figure, "x", both, 0.03);
    figure_set_range(figure, "y", both, 0.03);
    if (!draw_scatter(figure, points, points->predicted, points->truth, "rows", error))
        return false;
    figure_guide(figure, "x", "a perfect prediction");
    return true;
}

static bool draw_interval(Figure *figure, const Points *points, size_t x, const Pen *pen,
                          Error *error)
{
    if (points->low == NO_VARIABLE || points->high == NO_VARIABLE)
        return true;
    Line *low = thin_lines(points, &(Thinning){x, points->low, NO_VARIABLE}, error);
    Line *high = thin_lines(points, &(Thinning){x, points->high, NO_VARIABLE}, error);
    bool ok = low && high;
    if (ok)
        draw_band(figure, low, high, (Extent){-INFINITY, INFINITY}, pen);
    free(low);
    free(high);
    return ok;
}

static bool draw_model(const Request *request, const Points *points, size_t x, size_t series,
                       Error *error)
{
    Figure *figure = request->figure;
    Line *line = thin_lines(points, &(Thinning){x, points->predicted, NO_VARIABLE}, error);
    if (!line)
        return false;
    int colour = COLOUR_PREDICTED + (int)series;
    const char *title =
        series_title(request, series, points->probabilities ? "probability" : "predicted");
    bool ok;
    if (line_is_smooth(line)) {
        Pen band = {.colour = colour, .title = series == 0 ? "interval" : NULL};
        ok = draw_interval(figure, points, x, &band, error);
        draw_line(figure, line,
                  &(Pen){.style = "lines linewidth 2", .colour = colour, .title = title});
    } else {
        context_note(points->settings.context,
                     "the predictions are no smooth curve along %s, so they are drawn as dots; "
                     "for its own effect, use rg-predict --explain and rg-plot effect",
                     SHOWN_STRING(request->settings->x));
        Dots dots = {x, points->predicted, NO_VARIABLE, .colour = colour, .title = title};
        ok = draw_dots(figure, points, &dots, error);
    }
    free(line);
    return ok;
}

// The measured values are those of the first file.
static bool draw_along(Points *points, const Request *request, size_t series, Error *error)
{
    Figure *figure = request->figure;
    size_t x;
    if (!points_open(points, series_path(request, series), &request->settings->score, error) ||
        !points_add_predictions(points, error))
        return false;
    if (!points_add_typed(points, request->settings->x, AS_NUMBERS, &x, error) ||
        !points_read(points, points->predicted, error))
        return false;
    if (series == 0) {
        figure_fit_ranges(figure);
        label_x_axis(figure, points, x);
        figure_set_phrase(figure, "ylabel", is_bound(points->predictions.trials) ? "share " : "",
                          points->target);
        if (!draw_scatter(figure, points, x, points->truth, "measured", error))
            return false;
    }
    return draw_model(request, points, x, series, error);
}

bool plot_fit(const Request *request, Error *error)
{
    Points points;
    bool ok = true;
    if (request->settings->x) {
        for (size_t series = 0; ok && series < series_count(request); series++) {
            ok = draw_along(&points, request, series, error);
            points_free(&points);
        }
    } else {
        ok = draw_against_predicted(&points, request, error);
        points_free(&points);
    }
    figure_plot(request->figure);
    return ok;
}

static double residual_of(const void *context, const double *point)
{
    const Points *points = context;
    return point[points->truth] - point[points->predicted];
}

static bool draw_residuals(Points *points, const Request *request, Error *error)
{
    Figure *figure = request->figure;
    const char *along = request->settings->x;
    if (!open_numbers(points, request, error))
        return false;
    size_t x = points->predicted;
    if (along && !points_add_typed(points, along, AS_NUMBERS, &x, error))
        return false;
    size_t residual = points_add_formula(points, residual_of, points);
    if (!points_read(points, points->predicted, error))
        return false;

    if (along)
        label_x_axis(figure, points, x);
    else
        figure_set_phrase(figure, "xlabel", "predicted ", points->target);
    figure_set_phrase(figure, "ylabel", "measured less predicted ", points->target);
    Extent residuals = points_extent(points, residual);
    extent_include(&residuals, 0);
    figure_set_range(figure, "x", points_extent(points, x), 0.03);
    figure_set_range(figure, "y", residuals, 0.03);
    if (!draw_scatter(figure, points, x, residual, "rows", error))
        return false;
    figure_guide(figure, "0", "no error");
    figure_plot(figure);
    return true;
}

bool plot_residuals(const Request *request, Error *error)
{
    Points points;
    bool ok = draw_residuals(&points, request, error);
    points_free(&points);
    return ok;
}
