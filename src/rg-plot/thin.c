// From any number of points to no more than a picture can show.
#include "base/memory.h"
#include "points.h"

enum { MOST_DOTS = 4000, CELLS = 110, STRETCHES = 1200 };

static bool visit_points(const Points *points, void (*visit)(void *context, const Point *point),
                         void *context, Error *error)
{
    Buffer scratch = {0};
    bool ok = true;
    for (size_t chunk = 0; ok && chunk < points->spool.count; chunk++) {
        const Point *listed = spool_get(&points->spool, chunk, &scratch, error);
        ok = listed;
        for (size_t i = 0; ok && i < points->spool.chunks[chunk].size / sizeof *listed; i++)
            visit(context, &listed[i]);
    }
    buffer_free(&scratch);
    return ok;
}

static size_t place_in(Extent extent, double value, size_t places)
{
    double share = (value - extent.least) / (extent.most - extent.least);
    return share > 0 ? smaller((size_t)(fmin(share, 1) * (double)places), places - 1) : 0;
}

typedef struct {
    Figure *figure;
    const Points *points;
    ValueKind x, y;
    double *counts; // the weight in each cell; NULL for dots
} Scatter;

static void scatter_point(void *context, const Point *point)
{
    const Scatter *scatter = context;
    const Extent *extents = scatter->points->extents;
    double x = point_value(point, scatter->x), y = point_value(point, scatter->y);
    if (isnan(point->weight) || point->weight == 0)
        return;
    if (!scatter->counts)
        figure_point(scatter->figure, (double[]){x, y}, 2);
    else if (!isunordered(x, y))
        scatter->counts[place_in(extents[scatter->x], x, CELLS) * CELLS +
                        place_in(extents[scatter->y], y, CELLS)] += point->weight;
}

static void put_cells(const Scatter *scatter)
{
    Extent x = scatter->points->extents[scatter->x], y = scatter->points->extents[scatter->y];
    double width = (x.most - x.least) / CELLS, height = (y.most - y.least) / CELLS;
    for (size_t column = 0; column < CELLS; column++) {
        for (size_t row = 0; row < CELLS; row++) {
            const double cell[] = {x.least + ((double)column + 0.5) * width,
                                   y.least + ((double)row + 0.5) * height, width / 2, height / 2,
                                   scatter->counts[column * CELLS + row]};
            if (cell[4] > 0)
                figure_point(scatter->figure, cell, COUNT_OF(cell));
        }
    }
}

static const char *density_unit(const Points *points)
{
    if (points->weighted)
        return "weight";
    return points->shares ? "trials" : "rows";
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

static const char *dot_style(const Figure *figure, const Points *points)
{
    enum { MOST_LARGE_DOTS = 300 };
    if (figure->format == FORMAT_TEXT)
        return "points pointtype 'o'";
    if (points->count > MOST_LARGE_DOTS)
        return "points pointtype 7 pointsize 0.35";
    return "points pointtype 7 pointsize 0.8";
}

bool draw_scatter(Figure *figure, const Points *points, ValueKind x, ValueKind y, const char *title,
                  Error *error)
{
    bool binned = points->count > MOST_DOTS || points->rows > MOST_DOTS;
    bool shaded = binned && figure->format != FORMAT_TEXT;
    Scatter scatter = {figure, points, x, y, binned ? NEW(double, (size_t)CELLS *CELLS) : NULL};
    if (!binned)
        figure_begin_data(figure);
    bool ok = visit_points(points, scatter_point, &scatter, error);
    if (shaded)
        set_shades(&scatter);
    if (binned) {
        figure_begin_data(figure);
        put_cells(&scatter);
    }
    if (shaded)
        figure_end_data(figure, "1:2:3:4:5",
                        "boxxyerror fillstyle solid noborder linecolor palette", COLOUR_OWN, NULL);
    else
        figure_end_data(figure, "1:2", dot_style(figure, points), COLOUR_MEASURED, title);
    free(scatter.counts);
    return ok;
}

typedef struct {
    size_t rows;
    bool valued;
    double least[2], most[2]; // x, and the value
} Stretch;

typedef struct {
    const Line *line;
    Extent extent;
    Stretch stretches[STRETCHES];
} Thinner;

static double along(const Line *line, double x)
{
    return line->logarithmic ? log1p(fabs(x)) : x;
}

static void thin_point(void *context, const Point *point)
{
    Thinner *thinner = context;
    const Line *line = thinner->line;
    const double at[] = {point->values[VALUE_X], point_value(point, line->kind)};
    if (isnan(at[0]) || (line->group != ALL_GROUPS && point->group != line->group))
        return;
    Stretch *stretch =
        &thinner->stretches[place_in(thinner->extent, along(line, at[0]), STRETCHES)];
    stretch->rows++;
    if (isnan(at[1]))
        return;
    if (!stretch->valued || at[1] < stretch->least[1])
        memcpy(stretch->least, at, sizeof at);
    if (!stretch->valued || at[1] > stretch->most[1])
        memcpy(stretch->most, at, sizeof at);
    stretch->valued = true;
}

// Rows are absent where the step to the next one is many times the mean.
static double longest_step(const Thinner *thinner)
{
    double used = 0, first = 0, last = 0;
    for (size_t i = 0; i < STRETCHES; i++) {
        if (thinner->stretches[i].rows) {
            first = used++ == 0 ? (double)i : first;
            last = (double)i;
        }
    }
    return 5 * (last - first + 1) / used;
}

bool draw_line(Figure *figure, const Points *points, const Line *line, Error *error)
{
    Thinner *thinner = NEW(Thinner, 1);
    thinner->line = line;
    thinner->extent = (Extent){along(line, points->extents[VALUE_X].least),
                               along(line, points->extents[VALUE_X].most)};
    bool ok = visit_points(points, thin_point, thinner, error);
    double longest = longest_step(thinner);
    figure_begin_data(figure);
    for (size_t i = 0, previous = 0; i < STRETCHES; i++) {
        const Stretch *stretch = &thinner->stretches[i];
        if (!stretch->rows)
            continue;
        if (line->gaps && (!stretch->valued || (double)(i - previous) > longest))
            figure_point(figure, &(double){NAN}, 1);
        previous = i;
        bool rising = stretch->least[0] <= stretch->most[0];
        for (int end = 0; stretch->valued && end < 2; end++)
            figure_point(figure, rising == end ? stretch->most : stretch->least, 2);
    }
    figure_end_data(figure, line->columns, line->style, line->colour, line->title);
    free(thinner);
    return ok;
}
