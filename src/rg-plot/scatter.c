#include "scatter.h"

#include "base/memory.h"

enum { MOST_DOTS = 4000, CELLS = 110 };

typedef struct {
    Figure *figure;
    const Points *points;
    size_t x, y;
    double *counts; // the weight in each cell
} Scatter;

static void add_to_cell(void *context, const double *point)
{
    const Scatter *scatter = context;
    const Points *points = scatter->points;
    double x = point[scatter->x], y = point[scatter->y];
    if (!points_can_draw(points, scatter->x, x) || !points_can_draw(points, scatter->y, y))
        return;
    size_t cell = place_along(points, scatter->x, x, CELLS) * CELLS +
                  place_along(points, scatter->y, y, CELLS);
    scatter->counts[cell] += point_weight(points, point);
}

// The value at which a cell starts.
static double edge_of(const Points *points, size_t variable, size_t cell)
{
    Extent extent = points_extent(points, variable);
    double share = (double)cell / CELLS;
    if (points->variables[variable].logarithmic)
        return extent.least * pow(extent.most / extent.least, share);
    return extent.least + share * (extent.most - extent.least);
}

static void put_cells(const Scatter *scatter)
{
    const Points *points = scatter->points;
    for (size_t column = 0; column < CELLS; column++) {
        double left = edge_of(points, scatter->x, column);
        double half_width = (edge_of(points, scatter->x, column + 1) - left) / 2;
        for (size_t row = 0; row < CELLS; row++) {
            double bottom = edge_of(points, scatter->y, row);
            double half_height = (edge_of(points, scatter->y, row + 1) - bottom) / 2;
            const double cell[] = {left + half_width, bottom + half_height, half_width, half_height,
                                   scatter->counts[column * CELLS + row]};
            if (cell[4] > 0)
                figure_point(scatter->figure, cell, COUNT_OF(cell));
        }
    }
}

static const char *density_unit(const Points *points)
{
    if (is_bound(points->predictions.weight))
        return "weight";
    return is_bound(points->predictions.trials) ? "trials" : "rows";
}

// The scale starts just below one row, or below the lightest cell if that is less. Were it to
// start at the cell, gnuplot would refuse a picture whose cells are all alike.
static void set_shades(const Scatter *scatter)
{
    double lightest = 1;
    for (size_t cell = 0; cell < (size_t)CELLS * CELLS; cell++)
        if (scatter->counts[cell] > 0 && scatter->counts[cell] < lightest)
            lightest = scatter->counts[cell];
    buffer_printf(&scatter->figure->script,
                  "set palette defined (0 '#b5d4e9', 1 '#2f88bf', 2 '#04264d')\n"
                  "set logscale cb\nset cbrange [%g:*]\nset cblabel '%s'\n",
                  0.999 * lightest, density_unit(scatter->points));
}

double dot_size(const Points *points)
{
    enum { MOST_LARGE_DOTS = 300, MOST_MIDDLE_DOTS = 1000 };
    if (points->count > MOST_MIDDLE_DOTS)
        return 0.35;
    return points->count > MOST_LARGE_DOTS ? 0.5 : 0.8;
}

bool points_are_crowded(const Points *points)
{
    return points->count > MOST_DOTS || points->rows > MOST_DOTS;
}

typedef struct {
    Figure *figure;
    const Points *points;
    const Dots *dots;
    double spacing; // the weight that a dot stands for; 0 where each row is drawn
    double passed;  // the weight since the last dot
} Sampler;

static void add_weight(void *context, const double *point)
{
    Sampler *sampler = context;
    sampler->passed += point_weight(sampler->points, point);
}

static void sample_point(void *context, const double *point)
{
    Sampler *sampler = context;
    const Dots *dots = sampler->dots;
    double weight = point_weight(sampler->points, point);
    if (weight == 0 || (dots->group != NO_VARIABLE && point[dots->group] != (double)dots->level))
        return;
    double x = dots->position ? dots->position(dots->context, point) : point[dots->x];
    const double at[] = {x, point[dots->y]};
    if (sampler->spacing == 0) {
        figure_point(sampler->figure, at, 2);
        return;
    }
    sampler->passed += weight;
    while (sampler->passed >= sampler->spacing) {
        figure_point(sampler->figure, at, 2);
        sampler->passed -= sampler->spacing;
    }
}

bool draw_dots(Figure *figure, const Points *points, const Dots *dots, Error *error)
{
    enum { SAMPLED_DOTS = 2048 }; // a power of 2, so that the spacing of whole counts is exact
    Sampler sampler = {figure, points, dots};
    if (points_are_crowded(points)) {
        if (!points_visit(points, add_weight, &sampler, error))
            return false;
        sampler.spacing = sampler.passed / SAMPLED_DOTS;
        sampler.passed = 0;
    }
    figure_begin_data(figure);
    bool ok = points_visit(points, sample_point, &sampler, error);
    figure_end_dots(figure, dots->colour, dot_size(points), dots->title);
    return ok;
}

bool draw_scatter(Figure *figure, const Points *points, size_t x, size_t y, const char *title,
                  Error *error)
{
    if (!points_are_crowded(points))
        return draw_dots(figure, points, &(Dots){x, y, NO_VARIABLE, 0, COLOUR_MEASURED, title},
                         error);

    Scatter scatter = {figure, points, x, y};
    scatter.counts = NEW(double, (size_t)CELLS *CELLS);
    bool ok = points_visit(points, add_to_cell, &scatter, error);
    bool shaded = figure->format != FORMAT_TEXT;
    if (shaded)
        set_shades(&scatter);
    figure_begin_data(figure);
    put_cells(&scatter);
    if (shaded)
        figure_end_data(figure, "1:2:3:4:5",
                        "boxxyerror fillstyle solid noborder linecolor palette", COLOUR_OWN, NULL);
    else
        figure_end_dots(figure, COLOUR_MEASURED, dot_size(points), title);
    free(scatter.counts);
    return ok;
}
