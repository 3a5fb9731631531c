// Estimates as points with their intervals, one under another.
#include "axis.h"
#include "base/memory.h"
#include "estimates.h"

// An interval that a logarithmic axis cannot hold is left out.
static bool has_interval(const Estimates *estimates, const Estimate *estimate)
{
    return isfinite(estimate->high - estimate->low) &&
           (!estimates->are_ratios || estimate->low > 0);
}

// The value of no effect is shown too, unless it lies far from the estimates, as it does from
// average predictions.
static Scale scale_of_panel(const Estimates *estimates, size_t panel, double no_effect)
{
    Scale scale = {EMPTY_EXTENT, estimates->are_ratios};
    for (const Estimate *item = estimates->items; item < estimates->items + estimates->count;
         item++) {
        if (item->panel != panel)
            continue;
        extent_include(&scale.extent, item->value);
        if (has_interval(estimates, item))
            extent_unite(&scale.extent, (Extent){item->low, item->high});
    }
    double reach = 2 * (scale.extent.most - scale.extent.least);
    if (reach == 0 ||
        (scale.extent.least - reach < no_effect && no_effect < scale.extent.most + reach))
        extent_include(&scale.extent, no_effect);
    return scale;
}

// The series share each row's height.
static double height_of(const Estimates *estimates, const Estimate *estimate)
{
    double count = (double)estimates->series.count;
    return (double)estimate->row + 0.7 * ((double)estimate->series - (count - 1) / 2) / count;
}

static void draw_series(Figure *figure, const Estimates *estimates, size_t panel, size_t series)
{
    const Estimate *end = estimates->items + estimates->count;
    figure_begin_data(figure);
    for (const Estimate *item = estimates->items; item < end; item++) {
        if (item->panel != panel || item->series != series || !has_interval(estimates, item))
            continue;
        figure_point(figure, (double[]){item->low, height_of(estimates, item)}, 2);
        figure_point(figure, (double[]){item->high, height_of(estimates, item)}, 2);
        figure_gap(figure);
    }
    figure_end_data(figure, "1:2", "lines linewidth 2", (int)series, NULL);
    figure_begin_data(figure);
    for (const Estimate *item = estimates->items; item < end; item++)
        if (item->panel == panel && item->series == series)
            figure_point(figure, (double[]){item->value, height_of(estimates, item)}, 2);
    Text name = names_text(&estimates->series, series);
    figure_end_dots(figure, (int)series, 0.9, name.length ? name.bytes : NULL);
}

// With digits enough to tell the ends of the interval apart.
static char *spell_figures(const Estimate *estimate)
{
    if (isunordered(estimate->low, estimate->high))
        return string_printf("%.3g", estimate->value);
    double narrowness = log10(fabs(estimate->value) / (estimate->high - estimate->low));
    int digits = (int)fmin(fmax(3, ceil(narrowness + 1.5)), 8);
    return string_printf("%.*g (%.*g to %.*g)", digits, estimate->value, digits, estimate->low,
                         digits, estimate->high);
}

// Slopes differ so much in size that a small one is only legible as a number.
static void write_figures(Figure *figure, const Estimates *estimates)
{
    buffer_printf(&figure->script, "set y2range [%zu - 0.4:-0.6]\nset y2tics scale 0 ()\n",
                  estimates->rows.count);
    for (const Estimate *item = estimates->items; item < estimates->items + estimates->count;
         item++) {
        char *text = spell_figures(item);
        figure_add_tic(figure, "y2", text, item->row);
        free(text);
    }
}

static void draw_panel(Figure *figure, const Estimates *estimates, size_t panel)
{
    double no_effect = estimates->are_ratios ? 1 : 0;
    Scale scale = scale_of_panel(estimates, panel, no_effect);
    axis_set_scale(figure, "x", scale);
    // gnuplot's own tics would run into each other in a narrow panel.
    if (!scale.logarithmic && scale.extent.most > scale.extent.least)
        buffer_printf(&figure->script, "set xtics %g\n",
                      round_step(2 * (scale.extent.most - scale.extent.least)));
    Text term = names_text(&estimates->panels, panel);
    const char *kind = estimates->are_ratios ? "ratio" : "estimate";
    char *logarithm = estimates->ratio_name ? string_printf("log %s", estimates->ratio_name) : NULL;
    figure_set(figure, "xlabel", term.length ? term.bytes : logarithm ? logarithm : kind);
    free(logarithm);
    if (scale.extent.least <= no_effect && no_effect <= scale.extent.most) {
        figure_begin_data(figure);
        figure_point(figure, (double[]){no_effect, -0.6}, 2);
        figure_point(figure, (double[]){no_effect, (double)estimates->rows.count - 0.4}, 2);
        figure_end_data(figure, "1:2", "lines dashtype 2 linewidth 1.5", COLOUR_GUIDE, NULL);
    }
    for (size_t series = 0; series < estimates->series.count; series++)
        draw_series(figure, estimates, panel, series);
    figure_plot(figure);
}

static void draw_estimates(Figure *figure, const Estimates *estimates, const char *title)
{
    const Names *rows = &estimates->rows;
    size_t panels = estimates->panels.count, series = estimates->series.count;
    double row_height = 0.2 + 0.12 * (double)smaller(series, 6);
    figure->width = fmax(9, 5 * (double)panels);
    figure->height = 1.2 + row_height * (double)rows->count + (title || series > 1 ? 0.8 : 0);
    buffer_printf(&figure->script,
                  "set yrange [%zu - 0.4:-0.6]\nset ytics scale 0 ()\nset border 1\n", rows->count);
    for (size_t row = 0; row < rows->count; row++)
        figure_add_tic(figure, "y", names_text(rows, row).bytes, row);
    if (panels == 1 && series == 1)
        write_figures(figure, estimates);
    if (panels > 1) {
        buffer_printf(&figure->script, "unset title\nset multiplot layout 1,%zu title ", panels);
        figure_put_string(&figure->script, title ? title : "");
        buffer_put_char(&figure->script, '\n');
    }
    for (size_t panel = 0; panel < panels; panel++)
        draw_panel(figure, estimates, panel);
    if (panels > 1)
        buffer_puts(&figure->script, "unset multiplot\n");
}

bool plot_estimates(const Request *request, Error *error)
{
    Estimates estimates;
    bool ok = estimates_read(&estimates, request, error);
    if (ok)
        draw_estimates(request->figure, &estimates, request->settings->title);
    estimates_free(&estimates);
    return ok;
}
