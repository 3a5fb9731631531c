// Where the rows are too many to draw, each cell of a fine grid gets one dot, at the mean of its
// rows, and of their commonest label or their mean number. So no outlier is lost, and no level
// hides another by being drawn later.
#include "colouring.h"

#include "axis.h"
#include "base/memory.h"
#include "scatter.h"

enum { CELLS = 170 };

typedef struct {
    double x, y, value; // the last is NaN where it is missing
} Dot;

typedef struct {
    Dot sums;
    double weight, valued; // of all its rows, and of those that have a value
} Cell;

typedef struct {
    const Points *points;
    size_t x, y, by;
    size_t levels; // 0 for a number
    Dot *dots;
    size_t count;
    Cell *cells;   // NULL unless the rows are crowded
    double *votes; // the weight of each level in each cell
} Colouring;

static void add_row(void *context, const double *point)
{
    Colouring *colouring = context;
    const Points *points = colouring->points;
    Dot dot = {point[colouring->x], point[colouring->y], point[colouring->by]};
    double weight = point_weight(points, point);
    if (weight == 0 || !points_can_draw(points, colouring->x, dot.x) ||
        !points_can_draw(points, colouring->y, dot.y))
        return;
    if (!colouring->cells) {
        APPEND(colouring->dots, colouring->count, dot);
        return;
    }
    size_t place = place_along(points, colouring->x, dot.x, CELLS) * CELLS +
                   place_along(points, colouring->y, dot.y, CELLS);
    Cell *cell = &colouring->cells[place];
    cell->weight += weight;
    cell->sums.x += weight * dot.x;
    cell->sums.y += weight * dot.y;
    if (isnan(dot.value))
        return;
    cell->valued += weight;
    cell->sums.value += weight * dot.value;
    if (colouring->levels)
        colouring->votes[place * colouring->levels + (size_t)dot.value] += weight;
}

static double value_of_cell(const Colouring *colouring, size_t place)
{
    const Cell *cell = &colouring->cells[place];
    if (!colouring->levels || cell->valued == 0)
        return cell->sums.value / cell->valued;
    const double *votes = colouring->votes + place * colouring->levels;
    size_t commonest = 0;
    for (size_t level = 1; level < colouring->levels; level++)
        if (votes[level] > votes[commonest])
            commonest = level;
    return (double)commonest;
}

static bool find_dots(Colouring *colouring, Error *error)
{
    if (!points_are_crowded(colouring->points))
        return points_visit(colouring->points, add_row, colouring, error);
    const size_t places = (size_t)CELLS * CELLS;
    colouring->cells = NEW(Cell, places);
    colouring->votes = NEW(double, places * colouring->levels);
    bool ok = points_visit(colouring->points, add_row, colouring, error);
    for (size_t place = 0; place < places; place++) {
        const Cell *cell = &colouring->cells[place];
        if (cell->weight > 0)
            APPEND(colouring->dots, colouring->count,
                   (Dot){cell->sums.x / cell->weight, cell->sums.y / cell->weight,
                         value_of_cell(colouring, place)});
    }
    free(colouring->cells);
    free(colouring->votes);
    return ok;
}

// `level` is NaN for the dots that have no value.
static void draw_level(Figure *figure, const Colouring *colouring, double level, int colour,
                       const char *title)
{
    figure_begin_data(figure);
    for (const Dot *dot = colouring->dots; dot < colouring->dots + colouring->count; dot++)
        if (dot->value == level || (isnan(level) && isnan(dot->value)))
            figure_point(figure, (double[]){dot->x, dot->y}, 2);
    figure_end_dots(figure, colour, dot_size(colouring->points), title);
}

static void draw_levels(Figure *figure, const Colouring *colouring, const Names *levels)
{
    size_t *sorted = levels_sorted(levels);
    for (size_t place = 0; place < levels->count; place++)
        draw_level(figure, colouring, (double)sorted[place], (int)place,
                   names_text(levels, sorted[place]).bytes);
    free(sorted);
}

// The palette is viridis, which the colour-blind can read.
static void draw_numbers(Figure *figure, const Colouring *colouring)
{
    const Points *points = colouring->points;
    figure_begin_data(figure);
    for (const Dot *dot = colouring->dots; dot < colouring->dots + colouring->count; dot++)
        figure_point(figure, (double[]){dot->x, dot->y, dot->value}, 3);
    if (figure->format == FORMAT_TEXT) {
        figure_end_dots(figure, COLOUR_MEASURED, dot_size(points), NULL);
        return;
    }
    char *style =
        string_printf("points pointtype 7 pointsize %g linecolor palette", dot_size(points));
    figure_end_data(figure, "1:2:3", style, COLOUR_OWN, NULL);
    free(style);
    buffer_puts(&figure->script, "set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', "
                                 "3 '#5ec962', 4 '#f2d80f')\n");
    Scale scale = EMPTY_SCALE;
    scale_include(&scale, points, colouring->by);
    axis_set_scale(figure, "cb", scale);
    if (scale_runs_downward(scale))
        buffer_puts(&figure->script, "set colorbox invert\n");
    axis_label(figure, "cb", points, colouring->by);
}

bool draw_coloured(Figure *figure, const Points *points, size_t x, size_t y, size_t by,
                   Error *error)
{
    const Names *levels = points_levels(points, by);
    Colouring colouring = {points, x, y, by, levels ? levels->count : 0};
    bool ok = find_dots(&colouring, error);
    const char *name = points->variables[by].label;
    char *missing = string_printf("no %s", name);
    draw_level(figure, &colouring, NAN, COLOUR_FAINT, missing);
    free(missing);
    if (levels) {
        figure_set(figure, "key title", name);
        buffer_puts(&figure->script, "set key outside right top vertical\n");
        figure->width += 1.5;
        draw_levels(figure, &colouring, levels);
    } else {
        draw_numbers(figure, &colouring);
    }
    free(colouring.dots);
    return ok;
}
