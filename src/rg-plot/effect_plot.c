// Draws an effect: a curve, one for each level of a category, or a marker for each level.
#include "axis.h"
#include "base/memory.h"
#include "effect.h"
#include "line.h"
#include "scatter.h"

static double place_of_level(const Effect *effect, double code)
{
    return isnan(code) ? NAN : (double)effect->places[(size_t)code];
}

// After --unlog the residuals are on another scale than the effects, and must not be added to them.
static Link find_link(const Effect *effect)
{
    const double rounding = 1e-3; // allows for columns that were cut to four digits
    const Points *points = &effect->points;
    if (points->probabilities)
        return LINK_LOGIT;
    if (effect->gap == NO_VARIABLE)
        return LINK_UNKNOWN;
    if (points_extent(points, effect->gap).most <= rounding)
        return LINK_IDENTITY;
    if (points_extent(points, effect->count_gap).most <= rounding)
        return LINK_LOG;
    context_note(points->settings.context,
                 "the effects do not add up to the predictions, as after --unlog, so no partial "
                 "residuals are drawn");
    return LINK_UNKNOWN;
}

static void label_axes(Figure *figure, const Effect *effect)
{
    static const char *const phrases[] = {[LINK_IDENTITY] = "effect on ",
                                          [LINK_LOGIT] = "effect on the log odds of ",
                                          [LINK_LOG] = "effect on the logarithm of "};
    const Points *points = &effect->points;
    figure_fit_ranges(figure);
    axis_label(figure, "x", points, effect->x);
    if (effect->link == LINK_UNKNOWN)
        figure_set(figure, "ylabel", "effect on the linear predictor");
    else
        figure_set_phrase(figure, "ylabel", phrases[effect->link], points->target);
}

static void place_levels(Figure *figure, Effect *effect)
{
    const Names *levels = points_levels(&effect->points, effect->x);
    size_t *sorted = levels_sorted(levels);
    buffer_printf(&figure->script, "set xtics ()\nset xrange [-0.5:%zu - 0.5]\n", levels->count);
    for (size_t place = 0; place < levels->count; place++) {
        effect->places[sorted[place]] = place;
        figure_add_tic(figure, "x", names_text(levels, sorted[place]).bytes, place);
    }
    figure_slant_crowded_tics(figure, levels);
    free(sorted);
}

static void draw_curve(Figure *figure, const Effect *effect, const Line *line, int colour,
                       const char *title)
{
    if (!effect->terms.is_category) {
        // A window, such as smooth(x,21), depends on other rows too, and so gives no smooth curve.
        const char *style =
            line_is_smooth(line) ? "lines linewidth 2.5" : "points pointtype 7 pointsize 0.35";
        draw_line(figure, line, &(Pen){.style = style, .title = title, .colour = colour});
        return;
    }
    figure_begin_data(figure);
    for (size_t i = 0; i < STRETCHES; i++) {
        Vertex level = line->stretches[i].least;
        if (line->stretches[i].values)
            figure_point(figure, (double[]){place_of_level(effect, level.x), level.value}, 2);
    }
    figure_end_data(figure, "1:2", "points pointtype 13 pointsize 1.8", colour, title);
}

// Of two classes or of counts, a single row's residual is all noise, so the rows are pooled along
// x. A pool's working residual is sum(y - p) / sum(variance), and that divisor is its information.
enum { POOLS = 25 };

typedef struct {
    double information, x, partial; // the last two are sums, weighted by information
    double variance;                // of its sum of residuals
} Pool;

typedef struct {
    const Effect *effect;
    size_t level;
    Pool pools[MOST_LEVELS];
} Pooling;

_Static_assert((int)POOLS <= (int)MOST_LEVELS, "a pool for each level is room enough");

static void pool_point(void *context, const double *point)
{
    Pooling *pooling = context;
    const Effect *effect = pooling->effect;
    const Points *points = &effect->points;
    if (effect->category != NO_VARIABLE && point[effect->category] != (double)pooling->level)
        return;
    double x = point[effect->x], p = point[points->predicted], weight = point_weight(points, point);
    double information = weight * (effect->link == LINK_LOG ? p : p * (1 - p));
    double partial = information * point[effect->effect] + weight * (point[points->truth] - p);
    if (isunordered(x, partial))
        return;
    Pool *pool = &pooling->pools[points_place(points, effect->x, x, POOLS)];
    if (effect->terms.is_category) {
        pool = &pooling->pools[(size_t)x];
        x = place_of_level(effect, x);
    }
    pool->information += information;
    pool->x += information * x;
    pool->partial += partial;
    // Real counts vary more than Poisson's do, so their residuals must tell how much.
    double residual = point[points->truth] - p;
    pool->variance += effect->link == LINK_LOG ? weight * residual * residual : information;
}

static bool draw_pools(Figure *figure, const Effect *effect, size_t level, int colour,
                       const char *title, Error *error)
{
    const double least_information = 1; // a standard error of 1
    Pooling pooling = {effect, level};
    if (!points_visit(&effect->points, pool_point, &pooling, error))
        return false;
    figure_begin_data(figure);
    for (size_t i = 0; i < COUNT_OF(pooling.pools); i++) {
        const Pool *pool = &pooling.pools[i];
        if (pool->information < least_information)
            continue;
        const double bar[] = {pool->x / pool->information, pool->partial / pool->information,
                              sqrt(pool->variance) / pool->information};
        figure_point(figure, bar, COUNT_OF(bar));
    }
    figure_end_data(figure, "1:2:3", "yerrorbars pointtype 7 pointsize 0.7", colour, title);
    return true;
}

static bool draw_by_level(Figure *figure, const Effect *effect, const Line *lines, bool pools,
                          Error *error)
{
    const Points *points = &effect->points;
    const Names *levels = points_levels(points, effect->category);
    size_t *sorted = levels_sorted(levels);
    bool ok = true;
    for (size_t place = 0; ok && place < levels->count; place++) {
        size_t level = sorted[place];
        char *title = string_printf("%s %s", points->variables[effect->category].label,
                                    names_text(levels, level).bytes);
        ok = !pools || draw_pools(figure, effect, level, (int)place, NULL, error);
        draw_curve(figure, effect, &lines[level], (int)place, title);
        free(title);
    }
    free(sorted);
    return ok;
}

static bool draw_effect(Figure *figure, Effect *effect, Error *error)
{
    const Points *points = &effect->points;
    effect->link = find_link(effect);
    label_axes(figure, effect);
    if (effect->terms.is_category)
        place_levels(figure, effect);
    const char *title = "partial residuals";
    Scatter rows = {effect->spread,
                    effect->partial,
                    effect->category,
                    COLOUR_MEASURED,
                    title,
                    .is_layer = effect->terms.is_category,
                    .is_unkeyed = true,
                    .places = effect->terms.is_category ? effect->places : NULL};
    if (effect->link == LINK_IDENTITY && !draw_scatter(figure, points, rows, error))
        return false;
    bool pools =
        (effect->link == LINK_LOGIT || effect->link == LINK_LOG) && points->truth != NO_VARIABLE;
    Line *lines =
        thin_lines(points, &(Thinning){effect->x, effect->effect, effect->category}, error);
    bool ok = lines != NULL;
    if (ok && effect->category != NO_VARIABLE) {
        ok = draw_by_level(figure, effect, lines, pools, error);
    } else if (ok) {
        ok = !pools || draw_pools(figure, effect, 0, COLOUR_MEASURED, title, error);
        draw_curve(figure, effect, lines, COLOUR_PREDICTED, "effect");
    }
    free(lines);
    figure_plot(figure);
    return ok;
}

bool plot_effect(const Request *request, Error *error)
{
    if (!request->settings->x)
        return fail_usage(error, "say whose effect to draw: rg-plot effect -x COLUMN");
    Effect effect;
    bool ok = effect_read(&effect, request, error) && draw_effect(request->figure, &effect, error);
    effect_free(&effect);
    return ok;
}
