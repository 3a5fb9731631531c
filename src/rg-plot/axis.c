#include "axis.h"

#include "base/memory.h"
#include "date_tics.h"
#include "number/keys.h"
#include "unit/mnemonics.h"

bool cut_log(Text *text)
{
    const size_t length = strlen(":log");
    if (text->length < length || !text_is(text_after(*text, text->length - length), ":log"))
        return false;
    text->length -= length;
    return true;
}

bool cut_log_of_column(const Table *table, Text *text)
{
    return table_column_named(table, *text) == NOT_FOUND && cut_log(text);
}

bool axis_add_variable(Points *points, const char *text, Reading reading, size_t *variable,
                       Error *error)
{
    Text term = text_of(text);
    bool logarithmic = cut_log_of_column(&points->table, &term);
    char *name = text_copy(term);
    bool ok = points_add_typed(points, name, logarithmic ? AS_NUMBERS : reading, variable, error);
    free(name);
    if (ok)
        points->variables[*variable].logarithmic = logarithmic;
    return ok;
}

// NULL unless the variable is a column of numbers or dates.
static const Column *column_of(const Points *points, size_t variable)
{
    const Variable *own = &points->variables[variable];
    if (own->origin != FROM_NUMBERS || own->operand.column == NOT_FOUND)
        return NULL;
    return &points->table.columns[own->operand.column];
}

void axis_label(Figure *figure, const char *axis, const Points *points, size_t variable)
{
    char *label = string_printf("%slabel", axis);
    figure_set(figure, label, points->variables[variable].label);
    free(label);
    const Column *column = column_of(points, variable);
    if (column && column->type == COLUMN_DATE)
        put_date_tics(&figure->script, axis, points_extent(points, variable));
}

// Also the depths that are no log's index, such as TVDSS and CORE_DEPTH.
static bool names_depth(Text name)
{
    return mnemonic_is_depth(name) || strcasestr(name.bytes, "depth") ||
           strncasecmp(name.bytes, "tvd", strlen("tvd")) == 0;
}

void scale_include(Scale *scale, const Points *points, size_t variable)
{
    if (variable == NO_VARIABLE)
        return;
    extent_unite(&scale->extent, points_extent(points, variable));
    if (points->variables[variable].logarithmic)
        scale->logarithmic = true;
    const Column *column = column_of(points, variable);
    if (column && names_depth(column->name))
        scale->is_depth = true;
}

Extent bulk_of_values(double *values, size_t count)
{
    if (!count)
        return EMPTY_EXTENT;
    qsort(values, count, sizeof *values, compare_doubles);
    return (Extent){values[count / 100], values[count - 1 - count / 100]};
}

double round_step(double length)
{
    double power = pow(10, floor(log10(length / 10)));
    double steps = length / power;
    if (steps <= 10)
        return power;
    if (steps <= 20)
        return 2 * power;
    return steps <= 50 ? 5 * power : 10 * power;
}

// gnuplot's own tics are at powers of ten, of which a short axis may have none.
static void set_logarithmic(Buffer *script, const char *axis, Extent ends)
{
    buffer_printf(script, "set logscale %s\nset format %s '%%g'\n", axis, axis);
    double decades = log10(ends.most) - log10(ends.least);
    if (decades > 2.6)
        return;
    buffer_printf(script, "set %stics ()\n", axis);
    if (decades > 0.8) {
        buffer_printf(script, "set for [p=%.0f:%.0f] for [m in '1 2 5'] %stics add (m * 10.0**p)\n",
                      floor(log10(ends.least)), ceil(log10(ends.most)), axis);
        return;
    }
    double step = round_step(ends.most - ends.least);
    buffer_printf(script, "set for [i=0:11] %stics add ((%.0f.0 + i) * %e)\n", axis,
                  floor(ends.least / step), step);
}

void axis_set_scale(Figure *figure, const char *axis, Scale scale)
{
    const double margin = 0.03, most_decades = 307;
    Extent ends = scale.extent;
    if (scale.logarithmic && !extent_is_empty(ends))
        ends = (Extent){log10(ends.least), log10(ends.most)};
    ends = extent_with_margin(ends, margin);
    if (scale.logarithmic) {
        ends = (Extent){pow(10, fmax(ends.least, -most_decades)),
                        pow(10, fmin(ends.most, most_decades))};
        set_logarithmic(&figure->script, axis, ends);
    }
    // Depths that are all negative are elevations, which already fall downward.
    bool runs_downward = scale.is_depth && scale.extent.most > 0;
    if (runs_downward && strcmp(axis, "y") == 0)
        ends = (Extent){ends.most, ends.least};
    if (runs_downward && strcmp(axis, "cb") == 0)
        buffer_puts(&figure->script, "set colorbox invert\n");
    buffer_printf(&figure->script, "set %srange [%.17e:%.17e]\n", axis, ends.least, ends.most);
}

void axis_set(Figure *figure, const char *axis, const Points *points, size_t variable)
{
    Scale scale = EMPTY_SCALE;
    scale_include(&scale, points, variable);
    axis_set_scale(figure, axis, scale);
    axis_label(figure, axis, points, variable);
}
