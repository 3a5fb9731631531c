#include "csv/column.h"

#include "number/number.h"

// Units are a few bytes long, and so not worth a call of memcmp.
static bool has_unit_at(const char *bytes, Text unit)
{
    for (size_t i = 0; i < unit.length; i++)
        if (bytes[i] != unit.bytes[i])
            return false;
    return true;
}

bool column_read_usual_cell(const Column *column, Text cell, char point, Text *digits,
                            double *value)
{
    Text unit = text_of(column->cell_unit);
    if (cell.length <= unit.length || is_missing(column->marks, cell, point))
        return false;
    size_t length = cell.length - unit.length;
    if (has_unit_at(cell.bytes + length, unit))
        *digits = (Text){cell.bytes, length};
    else if (column->is_money && has_unit_at(cell.bytes, unit))
        *digits = text_after(cell, unit.length);
    else
        return false;
    *digits = text_trim(*digits);
    return number_read(*digits, point, value);
}

double column_number(const Column *column, Text cell, char point)
{
    double value;
    if (number_read(cell, point, &value))
        return marks_have_number(column->marks, value) ? NAN : value;
    if (is_missing(column->marks, cell, point))
        return NAN;
    return column->style->read(column, cell, point, &value) ? value : NAN;
}
