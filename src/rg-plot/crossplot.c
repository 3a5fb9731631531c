// One column against another, with no model.
#include "axis.h"
#include "kinds.h"
#include "scatter.h"

// Has a value only where both coordinates do.
static double both_present(const void *context, const double *point)
{
    const size_t *coordinates = context;
    return isunordered(point[coordinates[0]], point[coordinates[1]]) ? NAN : 1;
}

static bool draw_crossplot(Points *points, const Request *request, Error *error)
{
    const PlotSettings *settings = request->settings;
    Figure *figure = request->figure;
    size_t x, y, by = NO_VARIABLE;
    if (!points_add_counts(points, error) ||
        !axis_add_variable(points, settings->x, AS_NUMBERS, &x, error) ||
        !axis_add_variable(points, settings->y, AS_NUMBERS, &y, error))
        return false;
    if (settings->score.by && !axis_add_variable(points, settings->score.by, AS_EITHER, &by, error))
        return false;
    const size_t coordinates[] = {x, y};
    points->required = points_add_formula(points, both_present, coordinates);
    if (!points_read(points, points->required, error))
        return false;
    axis_set(figure, "x", points, x);
    axis_set(figure, "y", points, y);
    bool ok = draw_scatter(figure, points, (Scatter){x, y, by}, error);
    figure_plot(figure);
    return ok;
}

bool plot_scatter(const Request *request, Error *error)
{
    if (!request->settings->x || !request->settings->y)
        return fail_usage(error, "a crossplot needs two columns: rg-plot scatter -x NPHI -y RHOB");
    Points points;
    bool ok = points_open(&points, request->paths, &request->settings->score, error) &&
              draw_crossplot(&points, request, error);
    points_free(&points);
    return ok;
}
