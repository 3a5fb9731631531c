// The loss at each iteration of a fit.
#include "kinds.h"
#include "line.h"

static bool draw_trace(Points *points, const Request *request, size_t series, double *longest,
                       Error *error)
{
    enum { MOST_MARKED = 50 };
    Thinning thinning = {.group = NO_VARIABLE, .logarithmic = true};
    if (!points_open(points, series_path(request, series), &request->settings->score, error))
        return false;
    if (!points_add_typed(points, "loss", AS_NUMBERS, &thinning.value, error) ||
        !points_add_typed(points, "iteration", AS_NUMBERS, &thinning.x, error))
        return false;
    if (!points_read(points, thinning.value, error))
        return false;
    Line *line = thin_lines(points, &thinning, error);
    if (!line)
        return false;
    Pen pen = {.style = "linespoints linewidth 2 pointtype 7 pointsize 0.6",
               .title = series_title(request, series, "loss"),
               .colour = (int)series};
    if (points->count > MOST_MARKED)
        pen.style = "lines linewidth 2";
    draw_line(request->figure, line, &pen);
    free(line);
    *longest = fmax(*longest, points_extent(points, thinning.x).most);
    return true;
}

bool plot_trace(const Request *request, Error *error)
{
    Figure *figure = request->figure;
    double longest = 0;
    for (size_t series = 0; series < series_count(request); series++) {
        Points points;
        bool ok = draw_trace(&points, request, series, &longest, error);
        points_free(&points);
        if (!ok)
            return false;
    }
    buffer_puts(&figure->script, "set xlabel 'iteration'\nset ylabel 'mean loss'\n");
    // Logarithmic, but with room for iteration 0.
    if (longest > 100)
        buffer_printf(&figure->script,
                      "set nonlinear x via log10(x+1) inverse 10**x-1\nset xrange [0:%.0f]\n"
                      "set rmargin 6\nset xtics (0)\nset for [i=0:15] xtics add (10.0**i)\n",
                      longest);
    figure_plot(figure);
    return true;
}
