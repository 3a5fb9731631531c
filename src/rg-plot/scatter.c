// Where the rows are too many for a dot each, they are gathered in the cells of a fine grid. A cell
// is then shaded by its weight, or gets one dot at the mean of its rows, in the colour of their
// commonest label or their mean number. So no outlier is lost, and no level hides another.
#include "scatter.h"

#include "axis.h"
#include "base/memory.h"

enum { MOST_DOTS = 4000, CELLS = 140 };

// A row, or the rows of a cell. While those are being gathered, x, y and value are sums.
typedef struct {
    double x, y, value;    // the last is NaN where it is missing
    double weight, valued; // of all its rows, and of those that have a value
} Dot;

typedef struct {
    const Points *points;
    const Scatter *scatter;
    const Names *levels; // of the variable that colours them; or NULL
    bool is_grid;
    Dot *dots; // those of no weight are empty cells
    size_t count;
    double *votes; // the weight of each level in each cell
} Cloud;

static void add_row(void *context, const double *point)
{
    Cloud *cloud = context;
    const Points *points = cloud->points;
    const Scatter *scatter = cloud->scatter;
    double x = point[scatter->x], y = point[scatter->y], value = point_value(point, scatter->by);
    double weight = point_weight(points, point);
    if (!points_can_draw(points, scatter->x, x) || !points_can_draw(points, scatter->y, y))
        return;
    if (!cloud->is_grid) {
        APPEND(cloud->dots, cloud->count, (Dot){x, y, value, weight});
        return;
    }
    size_t cell = points_place(points, scatter->x, x, CELLS) * CELLS +
                  points_place(points, scatter->y, y, CELLS);
    Dot *dot = &cloud->dots[cell];
    dot->weight += weight;
    dot->x += weight * x;
    dot->y += weight * y;
    if (isnan(value))
        return;
    dot->valued += weight;
    dot->value += weight * value;
    if (cloud->levels)
        cloud->votes[cell * cloud->levels->count + (size_t)value] += weight;
}

static double commonest_level(const double *votes, size_t levels)
{
    size_t commonest = 0;
    for (size_t level = 1; level < levels; level++)
        if (votes[level] > votes[commonest])
            commonest = level;
    return (double)commonest;
}

static bool gather_in_cells(Cloud *cloud, Error *error)
{
    size_t levels = cloud->levels ? cloud->levels->count : 0;
    cloud->count = (size_t)CELLS * CELLS;
    cloud->dots = NEW(Dot, cloud->count);
    cloud->votes = NEW(double, cloud->count *levels);
    bool ok = points_visit(cloud->points, add_row, cloud, error);
    for (size_t cell = 0; cell < cloud->count; cell++) {
        Dot *dot = &cloud->dots[cell];
        dot->x /= dot->weight;
        dot->y /= dot->weight;
        dot->value /= dot->valued;
        if (levels && dot->valued > 0)
            dot->value = commonest_level(cloud->votes + cell * levels, levels);
    }
    free(cloud->votes);
    return ok;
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

static const char *density_unit(const Points *points)
{
    if (is_bound(points->predictions.weight))
        return "weight";
    return is_bound(points->predictions.trials) ? "trials" : "rows";
}

// The scale starts just below one row, or below the lightest cell if that is less. Were it to
// start at the cell, gnuplot would refuse a picture whose cells are all alike.
static void draw_density(Figure *figure, const Cloud *cloud)
{
    const Points *points = cloud->points;
    size_t x = cloud->scatter->x, y = cloud->scatter->y;
    double lightest = 1;
    figure_begin_data(figure);
    for (size_t cell = 0; cell < cloud->count; cell++) {
        double weight = cloud->dots[cell].weight;
        if (weight == 0)
            continue;
        size_t column = cell / CELLS, row = cell % CELLS;
        const double box[] = {edge_of(points, x, column), edge_of(points, x, column + 1),
                              edge_of(points, y, row), edge_of(points, y, row + 1), weight};
        figure_point(figure, box, COUNT_OF(box));
        lightest = fmin(lightest, weight);
    }
    figure_end_data(figure, "1:3:1:2:3:4:5",
                    "boxxyerror fillstyle solid noborder linecolor palette", COLOUR_OWN, NULL);
    buffer_printf(&figure->script,
                  "set palette defined (0 '#b5d4e9', 1 '#2f88bf', 2 '#04264d')\n"
                  "set logscale cb\nset cbrange [%g:*]\nset cblabel '%s'\n",
                  0.999 * lightest, density_unit(points));
}

static double dot_size(const Points *points)
{
    enum { MOST_LARGE_DOTS = 300, MOST_MIDDLE_DOTS = 1000 };
    if (points->count > MOST_MIDDLE_DOTS)
        return 0.35;
    return points->count > MOST_LARGE_DOTS ? 0.5 : 0.8;
}

static double position_of(const Scatter *scatter, double x)
{
    if (!scatter->places)
        return x;
    double level = round(x);
    return (double)scatter->places[(size_t)level] + x - level;
}

// `level` is NaN for the dots that have no value.
static void draw_dots(Figure *figure, const Cloud *cloud, double level, int colour,
                      const char *title)
{
    figure_begin_data(figure);
    for (size_t i = 0; i < cloud->count; i++) {
        const Dot *dot = &cloud->dots[i];
        if (dot->weight > 0 && (dot->value == level || (isnan(level) && isnan(dot->value))))
            figure_point(figure, (double[]){position_of(cloud->scatter, dot->x), dot->y}, 2);
    }
    figure_end_dots(figure, colour, dot_size(cloud->points), title);
}

static void draw_levels(Figure *figure, const Cloud *cloud)
{
    size_t *sorted = levels_sorted(cloud->levels);
    for (size_t place = 0; place < cloud->levels->count; place++)
        draw_dots(figure, cloud, (double)sorted[place], (int)place,
                  cloud->scatter->is_unkeyed ? NULL
                                             : names_text(cloud->levels, sorted[place]).bytes);
    free(sorted);
    if (cloud->scatter->is_unkeyed)
        return;
    figure_set(figure, "key title", cloud->points->variables[cloud->scatter->by].label);
    buffer_puts(&figure->script, "set key outside right top vertical\n");
    figure->width += 1.5;
}

// The palette is viridis, which the colour-blind can read.
static void draw_numbers(Figure *figure, const Cloud *cloud)
{
    double *values = NEW(double, cloud->count);
    size_t count = 0;
    figure_begin_data(figure);
    for (size_t i = 0; i < cloud->count; i++) {
        const Dot *dot = &cloud->dots[i];
        if (dot->weight == 0 || isnan(dot->value))
            continue;
        figure_point(figure, (double[]){dot->x, dot->y, dot->value}, 3);
        values[count++] = dot->value;
    }
    char *style =
        string_printf("points pointtype 7 pointsize %g linecolor palette", dot_size(cloud->points));
    figure_end_data(figure, "1:2:3", style, COLOUR_OWN, NULL);
    free(style);
    buffer_puts(&figure->script, "set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', "
                                 "3 '#5ec962', 4 '#f2d80f')\n");
    axis_set(figure, "cb", cloud->points, cloud->scatter->by);
    const Variable *by = &cloud->points->variables[cloud->scatter->by];
    Extent bulk = bulk_of_values(values, count);
    if (!by->logarithmic && has_spikes(by->extent, bulk))
        figure_set_range(figure, "cb", bulk, 0);
    free(values);
}

static void draw_cloud(Figure *figure, const Cloud *cloud)
{
    const Scatter *scatter = cloud->scatter;
    if (scatter->by != NO_VARIABLE) {
        char *missing = string_printf("no %s", cloud->points->variables[scatter->by].label);
        draw_dots(figure, cloud, NAN, COLOUR_FAINT, missing);
        free(missing);
        if (cloud->levels)
            draw_levels(figure, cloud);
        else
            draw_numbers(figure, cloud);
    } else if (cloud->is_grid && !scatter->is_layer && figure->format != FORMAT_TEXT) {
        draw_density(figure, cloud);
    } else {
        draw_dots(figure, cloud, NAN, scatter->colour, scatter->title);
    }
}

bool draw_scatter(Figure *figure, const Points *points, Scatter scatter, Error *error)
{
    Cloud cloud = {points, &scatter};
    if (scatter.by != NO_VARIABLE)
        cloud.levels = points_levels(points, scatter.by);
    if (!cloud.levels && figure->format == FORMAT_TEXT) // which has no shades
        scatter.by = NO_VARIABLE;
    cloud.is_grid = points->count > MOST_DOTS || points->rows > MOST_DOTS;
    bool ok = cloud.is_grid ? gather_in_cells(&cloud, error)
                            : points_visit(points, add_row, &cloud, error);
    if (ok)
        draw_cloud(figure, &cloud);
    free(cloud.dots);
    return ok;
}
