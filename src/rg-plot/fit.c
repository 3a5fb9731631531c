// The measured values and the predicted: against each other, or along a column.
#include "base/memory.h"
#include "caption.h"
#include "scatter.h"
#include "series.h"

// The target's scale

typedef struct {
    const Points *points;
    double low; // values up to this are pressed against the axis
    double all, pressed, nonpositive;
} Skew;

static void add_to_skew(void *context, const double *point)
{
    Skew *skew = context;
    double truth = point[skew->points->truth], weight = point_weight(skew->points, point);
    if (isnan(truth))
        return;
    skew->all += weight;
    if (truth <= 0)
        skew->nonpositive += weight;
    else if (truth <= skew->low)
        skew->pressed += weight;
}

// A target such as permeability gets a logarithmic axis if its predictions span a decade, and half
// of its values would lie in the lowest twentieth of a linear one; unless that would lose a
// prediction, or over a tenth of the values.
static bool judge_skew(Series *series, Error *error)
{
    const Points *points = &series->points;
    Extent predicted = points_extent(points, points->predicted);
    if (points->probabilities || predicted.least <= 0 || predicted.most < 10 * predicted.least)
        return true;
    Skew skew = {points, fmax(predicted.most, points_extent(points, points->truth).most) / 20};
    if (!points_visit(points, add_to_skew, &skew, error))
        return false;
    series->target_is_logarithmic = skew.pressed > skew.all / 2 && skew.nonpositive < skew.all / 10;
    return true;
}

// The first file decides for all, unless -y has.
static bool scale_target(Series *series, bool is_straight, Error *error)
{
    Points *points = &series->points;
    bool is_open = series->number == 0 && !series->request->settings->y && !is_straight;
    if (is_open && !judge_skew(series, error))
        return false;
    if (series->target_is_logarithmic) {
        points_make_logarithmic(points, points->truth);
        points_make_logarithmic(points, points->predicted);
        if (extent_is_empty(points_extent(points, points->predicted)))
            return fail(error, "%s: no prediction is above 0, as a logarithmic scale needs",
                        points->table.name);
    }
    scale_include(&series->up, points, points->truth);
    scale_include(&series->up, points, points->predicted);
    return true;
}

// A lone fit has its caption above the picture, and one of several has it in the key.
static char *place_caption(const Series *series, const Line *line, const char *name, Error *error)
{
    char *caption = fit_caption(&series->points, line, series->x, NO_VARIABLE, 0, error);
    if (!caption)
        return NULL;
    char *title;
    if (series_is_alone(series)) {
        figure_set(series->figure, "x2label", caption);
        title = text_copy(text_of(name));
    } else {
        title = string_printf("%s: %s", series_title(series->request, series->number, ""), caption);
    }
    free(caption);
    return title;
}

// Against each other

static bool draw_against_predicted(Series *series, Error *error)
{
    Points *points = &series->points;
    if (!series_require_numbers(series, error) || !points_read(points, points->predicted, error) ||
        !scale_target(series, false, error))
        return false;
    series->across = series->up;
    figure_set_phrase(series->figure, "ylabel", "measured ", points->target);
    char *title = place_caption(series, NULL, "rows", error);
    bool ok = title && series_draw_rows(series, points->truth, title, error);
    free(title);
    return ok;
}

// Along a column

static Line *thin_along(const Series *series, size_t variable, size_t group, Error *error)
{
    return thin_lines(&series->points, &(Thinning){series->x, variable, group}, error);
}

static bool has_interval(const Points *points)
{
    return points->low != NO_VARIABLE && points->high != NO_VARIABLE;
}

// The band of a level of `group`, or of all the rows.
static bool draw_interval(Series *series, size_t group, size_t level, const Pen *pen, Error *error)
{
    const Points *points = &series->points;
    if (!has_interval(points))
        return true;
    Line *low = thin_along(series, points->low, group, error);
    Line *high = thin_along(series, points->high, group, error);
    bool ok = low && high;
    if (!series->up.logarithmic || points_extent(points, points->low).least > 0)
        scale_include(&series->up, points, points->low);
    scale_include(&series->up, points, points->high);
    if (ok)
        draw_band(series->figure, &low[level], &high[level], series->up.extent, pen);
    free(low);
    free(high);
    return ok;
}

static const char CURVE_STYLE[] = "lines linewidth 2";

static const char *prediction_name(const Points *points)
{
    return points->probabilities ? "probability" : "predicted";
}

// Where the dots have many colours, the prediction has none.
static int prediction_colour(const Series *series)
{
    return series->by == NO_VARIABLE ? COLOUR_PREDICTED + (int)series->number : COLOUR_BLACK;
}

static bool draw_curve(Series *series, const Line *line, Error *error)
{
    Pen band = {.colour = prediction_colour(series),
                .title = series->number == 0 ? "interval" : NULL};
    if (!draw_interval(series, NO_VARIABLE, 0, &band, error))
        return false;
    char *title = place_caption(series, line, prediction_name(&series->points), error);
    if (!title)
        return false;
    draw_line(series->figure, line,
              &(Pen){.style = CURVE_STYLE, .colour = band.colour, .title = title});
    free(title);
    return true;
}

static bool draw_level_curve(Series *series, const Line *lines, size_t level, int colour,
                             Error *error)
{
    const Points *points = &series->points;
    if (!draw_interval(series, series->by, level, &(Pen){.colour = colour}, error))
        return false;
    char *caption = fit_caption(points, &lines[level], series->x, series->by, level, error);
    if (!caption)
        return false;
    char *title = string_printf(
        "%s: %s", names_text(points_levels(points, series->by), level).bytes, caption);
    draw_line(series->figure, &lines[level],
              &(Pen){.style = CURVE_STYLE, .colour = colour, .title = title});
    free(title);
    free(caption);
    return true;
}

// A model such as ZONE*DT has a curve within each level of --by.
static bool draw_level_curves(Series *series, bool *drawn, Error *error)
{
    const Points *points = &series->points;
    const Names *levels = series->by == NO_VARIABLE ? NULL : points_levels(points, series->by);
    *drawn = levels && levels->count;
    if (!*drawn)
        return true;
    Line *lines = thin_along(series, points->predicted, series->by, error);
    if (!lines)
        return false;
    for (size_t level = 0; level < levels->count; level++)
        if (!line_is_smooth(&lines[level]))
            *drawn = false;
    if (*drawn) // the equations need the whole width
        buffer_puts(&series->figure->script, "set key below horizontal title ''\n");
    size_t *sorted = levels_sorted(levels);
    bool ok = true;
    for (size_t place = 0; ok && *drawn && place < levels->count; place++)
        ok = draw_level_curve(series, lines, sorted[place], (int)place, error);
    free(sorted);
    free(lines);
    return ok;
}

static bool draw_predictions(Series *series, const Line *line, Error *error)
{
    if (line_is_smooth(line))
        return draw_curve(series, line, error);
    bool drawn;
    if (!draw_level_curves(series, &drawn, error))
        return false;
    if (drawn)
        return true;
    const Points *points = &series->points;
    context_note(points->settings.context,
                 "the predictions are no smooth curve along %s, so they are drawn as dots; "
                 "for its own effect, use rg-predict --explain and rg-plot effect",
                 SHOWN_STRING(points->variables[series->x].label));
    const char *title = series_title(series->request, series->number, prediction_name(points));
    Scatter dots = {series->x, points->predicted, NO_VARIABLE, prediction_colour(series),
                    title,     .is_layer = true};
    return draw_scatter(series->figure, points, dots, error);
}

// The measured values are those of the first file.
static bool draw_measured(const Series *series, Error *error)
{
    const Points *points = &series->points;
    if (series->number > 0)
        return true;
    figure_set_phrase(series->figure, "ylabel",
                      is_bound(points->predictions.trials) ? "share " : "", points->target);
    Scatter measured = {series->x, points->truth, series->by, COLOUR_MEASURED, "measured"};
    return draw_scatter(series->figure, points, measured, error);
}

static bool draw_along(Series *series, Error *error)
{
    Points *points = &series->points;
    if (!points_read(points, points->predicted, error))
        return false;
    scale_include(&series->across, points, series->x);
    Line *line = thin_along(series, points->predicted, NO_VARIABLE, error);
    bool ok = line && scale_target(series, line_is_straight(line), error) &&
              draw_measured(series, error) && draw_predictions(series, line, error);
    free(line);
    return ok;
}

bool plot_fit(const Request *request, Error *error)
{
    const char *along = request->settings->x;
    if (!plot_series(request, along ? draw_along : draw_against_predicted, error))
        return false;
    if (!along)
        figure_guide(request->figure, "x", "a perfect prediction");
    figure_plot(request->figure);
    return true;
}
