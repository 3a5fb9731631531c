#include "line.h"

#include "base/memory.h"

typedef struct {
    const Points *points;
    const Thinning *thinning;
    Extent extent;
    Line *lines;
} Thinner;

static double along(const Points *points, const Thinning *thinning, double x)
{
    return thinning->logarithmic ? log1p(fabs(x)) : points_scaled(points, thinning->x, x);
}

static void add_to_stretch(Stretch *stretch, Vertex vertex)
{
    if (stretch->values == 0) {
        stretch->span = EMPTY_EXTENT;
        stretch->least = vertex;
        stretch->most = vertex;
        stretch->first = vertex.value;
    }
    stretch->values++;
    extent_include(&stretch->span, vertex.x);
    if (vertex.value < stretch->least.value)
        stretch->least = vertex;
    if (vertex.value > stretch->most.value)
        stretch->most = vertex;
}

static void thin_point(void *context, const double *point)
{
    const Thinner *thinner = context;
    const Thinning *thinning = thinner->thinning;
    Vertex vertex = {point[thinning->x], point[thinning->value]};
    double group = thinning->group == NO_VARIABLE ? 0 : point[thinning->group];
    if (isnan(vertex.x) || isnan(group))
        return;
    Line *line = &thinner->lines[(size_t)group];
    Extent extent = thinning->extents ? thinning->extents[(size_t)group] : thinner->extent;
    Stretch *stretch =
        &line->stretches[place_in(extent, along(thinner->points, thinning, vertex.x), STRETCHES)];
    stretch->rows++;
    line->rows++;
    if (isnan(vertex.value)) {
        line->in_run = false;
        return;
    }
    if (!line->in_run)
        line->runs++;
    line->in_run = true;
    line->values++;
    add_to_stretch(stretch, vertex);
}

static double mean_step(const Line *line)
{
    Extent places = EMPTY_EXTENT;
    double used = 0;
    for (size_t i = 0; i < STRETCHES; i++) {
        if (line->stretches[i].rows) {
            extent_include(&places, (double)i);
            used++;
        }
    }
    return (places.most - places.least + 1) / used;
}

Line *thin_lines(const Points *points, const Thinning *thinning, Error *error)
{
    size_t count = 1;
    if (thinning->group != NO_VARIABLE)
        count = larger(points_levels(points, thinning->group)->count, 1);
    Extent x = points_extent(points, thinning->x);
    Thinner thinner = {points,
                       thinning,
                       {along(points, thinning, x.least), along(points, thinning, x.most)},
                       NEW(Line, count)};
    if (!points_visit(points, thin_point, &thinner, error)) {
        free(thinner.lines);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        thinner.lines[i].mean_step = mean_step(&thinner.lines[i]);
    return thinner.lines;
}

// Rows are absent where the step to the next one is many times the mean.
static double longest_step(const Line *line)
{
    return 5 * line->mean_step;
}

bool line_segment(const Line *line, size_t from, Segment *segment)
{
    while (from < STRETCHES && !line->stretches[from].values)
        from++;
    if (from == STRETCHES)
        return false;
    *segment = (Segment){from, from};
    for (size_t i = from + 1; i < STRETCHES; i++) {
        const Stretch *stretch = &line->stretches[i];
        if (!stretch->rows)
            continue;
        if (!stretch->values || (double)(i - segment->last) > longest_step(line))
            break;
        segment->last = i;
    }
    return true;
}

// A stretch's least and greatest in the order of x. Returns how many different ones there are.
static size_t stretch_vertices(const Stretch *stretch, Vertex vertices[2])
{
    if (!stretch->values)
        return 0;
    bool rising = stretch->least.x <= stretch->most.x;
    vertices[0] = rising ? stretch->least : stretch->most;
    vertices[1] = rising ? stretch->most : stretch->least;
    return stretch->least.value == stretch->most.value ? 1 : 2;
}

// A function has one value at each x, and a smooth one does not turn at two vertices running.
bool line_is_smooth(const Line *line)
{
    Vertex previous = {NAN, NAN};
    double last_rise = 0;
    bool just_turned = false;
    for (size_t i = 0; i < STRETCHES; i++) {
        Vertex vertices[2];
        size_t count = stretch_vertices(&line->stretches[i], vertices);
        for (size_t k = 0; k < count; k++) {
            double rise = vertices[k].value - previous.value;
            bool turns = rise * last_rise < 0;
            if (vertices[k].x == previous.x || (turns && just_turned))
                return false;
            previous = vertices[k];
            last_rise = rise;
            just_turned = turns;
        }
    }
    return true;
}

static void put_vertex(Figure *figure, Vertex vertex)
{
    figure_point(figure, (double[]){vertex.x, vertex.value}, 2);
}

static void put_vertices(Figure *figure, const Line *line, Segment segment)
{
    for (size_t i = segment.first; i <= segment.last; i++) {
        Vertex vertices[2];
        size_t count = stretch_vertices(&line->stretches[i], vertices);
        for (size_t k = 0; k < count; k++)
            put_vertex(figure, vertices[k]);
    }
}

static bool next_segment(const Line *line, const Pen *pen, size_t from, Segment *segment)
{
    if (pen->gaps)
        return line_segment(line, from, segment);
    *segment = (Segment){0, STRETCHES - 1};
    return from == 0;
}

static void end_data(Figure *figure, const Pen *pen)
{
    figure_end_data(figure, pen->upright ? "2:1" : "1:2", pen->style, pen->colour, pen->title);
}

// The other line's nearest vertex, if it has one in the stretch next to `place`, on that side.
static void put_neighbour(Figure *figure, const Line *other, size_t place, bool is_after)
{
    ptrdiff_t step = is_after ? 1 : -1;
    for (ptrdiff_t apart = 1; (double)apart <= longest_step(other); apart++) {
        ptrdiff_t i = (ptrdiff_t)place + step * apart;
        if (i < 0 || i >= STRETCHES)
            return;
        if (!other->stretches[i].rows)
            continue;
        Vertex vertices[2];
        size_t count = stretch_vertices(&other->stretches[i], vertices);
        if (count)
            put_vertex(figure, vertices[is_after ? 0 : count - 1]);
        return;
    }
}

void draw_line(Figure *figure, const Line *line, const Pen *pen)
{
    figure_begin_data(figure);
    Segment segment;
    for (size_t from = 0; next_segment(line, pen, from, &segment); from = segment.last + 1) {
        figure_gap(figure);
        if (pen->meets)
            put_neighbour(figure, pen->meets, segment.first, false);
        put_vertices(figure, line, segment);
        if (pen->meets)
            put_neighbour(figure, pen->meets, segment.last, true);
    }
    end_data(figure, pen);
}

void draw_lone_values(Figure *figure, const Line *line, const Pen *pen)
{
    figure_begin_data(figure);
    Segment segment;
    for (size_t from = 0; line_segment(line, from, &segment); from = segment.last + 1)
        if (segment.first == segment.last)
            put_vertices(figure, line, segment);
    end_data(figure, pen);
}

static void put_within(Figure *figure, Vertex vertex, Extent shown)
{
    vertex.value = fmin(fmax(vertex.value, shown.least), shown.most);
    put_vertex(figure, vertex);
}

// Each segment is a polygon: out along the low side, and back along the high.
void draw_band(Figure *figure, const Line *low, const Line *high, Extent shown, const Pen *pen)
{
    figure_begin_data(figure);
    Segment segment;
    for (size_t from = 0; next_segment(low, pen, from, &segment); from = segment.last + 1) {
        figure_gap(figure);
        for (size_t i = segment.first; i <= segment.last; i++)
            if (low->stretches[i].values)
                put_within(figure, low->stretches[i].least, shown);
        for (size_t i = segment.last + 1; i-- > segment.first;)
            if (high->stretches[i].values)
                put_within(figure, high->stretches[i].most, shown);
    }
    Pen filler = *pen;
    filler.style = figure->format == FORMAT_TEXT ? "dots" : "filledcurves closed " BAND_FILL;
    end_data(figure, &filler);
}
