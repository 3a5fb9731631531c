// Pictures of rows: fit, residuals, track and trace.
#include "base/memory.h"
#include "kinds.h"
#include "points.h"

static void label_axis(Figure *figure, const char *axis, const char *prefix, const Points *points)
{
    char *label = string_printf("%s%s", prefix, points->target);
    figure_set(figure, axis, label);
    free(label);
}

static void set_range(Figure *figure, const char *axis, Extent extent, double margin, bool reversed)
{
    if (extent.least > extent.most)
        extent = (Extent){0, 1};
    margin *= extent.most > extent.least ? extent.most - extent.least : 1 + fabs(extent.most);
    double ends[] = {extent.least - margin, extent.most + margin};
    buffer_printf(&figure->script, "set %srange [%.17e:%.17e]\n", axis, ends[reversed],
                  ends[!reversed]);
}

static Extent extent_of_values(const Points *points)
{
    Extent both = points->extents[VALUE_PREDICTED];
    extent_unite(&both, points->extents[VALUE_TRUTH]);
    return both;
}

static bool refuse_probabilities(const Points *points, Error *error)
{
    return !points->probabilities ||
           fail_usage(
               error,
               "these are probabilities, which this picture would not show well\nDraw rg-plot calibration, or rg-plot fit -x COLUMN.");
}

static bool plot_against_predicted(const Request *request, Error *error)
{
    Figure *figure = request->figure;
    Points points;
    bool ok = points_read(&points, request->paths, &request->settings->score, NULL, false, error) &&
              refuse_probabilities(&points, error);
    if (ok) {
        label_axis(figure, "xlabel", "predicted ", &points);
        label_axis(figure, "ylabel", "measured ", &points);
        set_range(figure, "x", extent_of_values(&points), 0.03, false);
        set_range(figure, "y", extent_of_values(&points), 0.03, false);
        ok = draw_scatter(figure, &points, VALUE_PREDICTED, VALUE_TRUTH, "rows", error);
        figure_guide(figure, "x", "a perfect prediction");
        figure_plot(figure);
    }
    points_free(&points);
    return ok;
}

static bool draw_model(const Request *request, const Points *points, size_t series, Error *error)
{
    Line line = {VALUE_PREDICTED,
                 ALL_GROUPS,
                 .columns = "1:2",
                 .style = "lines linewidth 2",
                 .colour = (int)series + 1,
                 .title = series_title(request, series,
                                       points->probabilities ? "probability" : "predicted")};
    bool ok = draw_line(request->figure, points, &line, error);
    line.style = "lines dashtype 3 linewidth 1.5";
    for (line.kind = VALUE_LOW; ok && line.kind <= VALUE_HIGH; line.kind++) {
        line.title = line.kind == VALUE_LOW && !series ? "95% interval" : NULL;
        ok = draw_line(request->figure, points, &line, error);
    }
    return ok;
}

bool plot_fit(const Request *request, Error *error)
{
    const PlotSettings *settings = request->settings;
    Figure *figure = request->figure;
    if (!settings->x)
        return plot_against_predicted(request, error);
    bool ok = true;
    figure_set(figure, "xlabel", settings->x);
    buffer_puts(&figure->script,
                "set offsets graph 0.02, graph 0.02, graph 0.04, graph 0.04\nset autoscale fix\n");
    for (size_t series = 0; ok && series < series_count(request); series++) {
        Points points;
        ok = points_read(&points, series_path(request, series), &settings->score, settings->x,
                         false, error);
        if (ok && !series) {
            label_axis(figure, "ylabel", points.shares ? "share " : "", &points);
            ok = draw_scatter(figure, &points, VALUE_X, VALUE_TRUTH, "measured", error);
        }
        ok = ok && draw_model(request, &points, series, error);
        points_free(&points);
    }
    figure_plot(figure);
    return ok;
}

bool plot_residuals(const Request *request, Error *error)
{
    Figure *figure = request->figure;
    const char *x = request->settings->x;
    ValueKind across = x ? VALUE_X : VALUE_PREDICTED;
    Points points;
    bool ok = points_read(&points, request->paths, &request->settings->score, x, false, error) &&
              refuse_probabilities(&points, error);
    if (ok) {
        if (x)
            figure_set(figure, "xlabel", x);
        else
            label_axis(figure, "xlabel", "predicted ", &points);
        label_axis(figure, "ylabel", "measured less predicted ", &points);
        extent_include(&points.extents[VALUE_RESIDUAL], 0);
        set_range(figure, "x", points.extents[across], 0.03, false);
        set_range(figure, "y", points.extents[VALUE_RESIDUAL], 0.03, false);
        ok = draw_scatter(figure, &points, across, VALUE_RESIDUAL, "rows", error);
        figure_guide(figure, "0", "no error");
        figure_plot(figure);
    }
    points_free(&points);
    return ok;
}

static bool draw_tracks(const Request *request, const Points *points, Error *error)
{
    enum { MOST_TRACKS = 12 };
    Figure *figure = request->figure;
    size_t tracks = larger(points->groups.count, 1);
    if (tracks > MOST_TRACKS)
        return fail(
            error,
            "there are %zu wells, and the limit is %d side by side\nPick some of them with grep.",
            tracks, MOST_TRACKS);
    figure->width = 1.6 + 2.6 * (double)tracks;
    figure->height = 9;
    label_axis(figure, "xlabel", points->shares ? "share " : "", points);
    figure_set(figure, "ylabel", request->settings->x);
    set_range(figure, "x", extent_of_values(points), 0.04, false);
    set_range(figure, "y", points->extents[VALUE_X], 0.01, true);
    buffer_printf(
        &figure->script,
        "unset title\nset key vertical\nset xtics rotate by -45\n"
        "set multiplot layout 1,%zu margins char 11, char 3, char 8, char 5 spacing char 3, char 0 title ",
        tracks);
    figure_put_string(&figure->script, request->settings->title ? request->settings->title : "");
    buffer_put_char(&figure->script, '\n');
    bool ok = true;
    for (size_t track = 0; ok && track < tracks; track++) {
        if (points->groups.count)
            figure_set(figure, "title", names_text(&points->groups, track).bytes);
        Line measured = {VALUE_TRUTH,           track,      true,           false, "2:1",
                         "lines linewidth 1.4", "measured", COLOUR_MEASURED};
        Line predicted = {VALUE_PREDICTED,
                          track,
                          true,
                          false,
                          "2:1",
                          "lines linewidth 0.8",
                          points->probabilities ? "probability" : "predicted",
                          1};
        ok = draw_line(figure, points, &measured, error) &&
             draw_line(figure, points, &predicted, error);
        figure_plot(figure);
        buffer_puts(&figure->script, "unset ylabel\nset format y ''\n");
    }
    buffer_puts(&figure->script, "unset multiplot\n");
    return ok;
}

bool plot_track(const Request *request, Error *error)
{
    if (!request->settings->x)
        return fail_usage(error, "a track needs its depth: rg-plot track -x DEPTH");
    Points points;
    bool ok = points_read(&points, request->paths, &request->settings->score, request->settings->x,
                          true, error) &&
              draw_tracks(request, &points, error);
    points_free(&points);
    return ok;
}

bool plot_trace(const Request *request, Error *error)
{
    Figure *figure = request->figure;
    bool ok = true;
    double longest = 0;
    for (size_t series = 0; ok && series < series_count(request); series++) {
        Points points;
        ok = points_read_trace(&points, series_path(request, series), &request->settings->score,
                               error);
        Line line = {VALUE_PREDICTED,
                     ALL_GROUPS,
                     false,
                     true,
                     "1:2",
                     points.count > 50 ? "lines linewidth 2"
                                       : "linespoints linewidth 2 pointtype 7 pointsize 0.6",
                     series_title(request, series, "loss"),
                     (int)series};
        longest = fmax(longest, points.extents[VALUE_X].most);
        ok = ok && draw_line(figure, &points, &line, error);
        points_free(&points);
    }
    buffer_puts(&figure->script, "set xlabel 'iteration'\nset ylabel 'mean loss'\n");
    // Logarithmic, but with room for iteration 0.
    if (longest > 100)
        buffer_printf(&figure->script,
                      "set nonlinear x via log10(x+1) inverse 10**x-1\nset xrange [0:%.0f]\n"
                      "set rmargin 6\nset xtics (0)\nset for [i=0:15] xtics add (10.0**i)\n",
                      longest);
    figure_plot(figure);
    return ok;
}
