#include "sniff/styles.h"

#include <math.h>

#include "csv/options.h"
#include "number/number.h"
#include "sniff/cell.h"
#include "sniff/figure.h"

// 1 234,5 and 1'234.5: groups marked by something that is never a decimal mark.
static bool read_spaced(Text cell, char point, double *value)
{
    const char thousands_mark = point == '.' ? ',' : '.';
    char marked[LONGEST_FORMATTED_NUMBER];
    size_t length = 0;
    while (cell.length) {
        if (length == sizeof marked || cell.bytes[0] == thousands_mark)
            return false;
        size_t spacer = spacer_length(cell);
        if (spacer) {
            marked[length++] = thousands_mark;
            cell = text_after(cell, spacer);
        } else {
            marked[length++] = cell.bytes[0];
            cell = text_after(cell, 1);
        }
    }
    return number_read_grouped((Text){marked, length}, point, value);
}

// $1,200 is written as in English, and 1.200 € among decimal commas is no less clear. But 1,459 €
// may well be the price of a litre.
static bool currency_shows_thousands(const Column *column, const Figure *figure, char point)
{
    if (point == ',')
        return figure->is_money;
    return figure->unit_leads && !column->may_be_european;
}

static bool read_digits(const Column *column, const Figure *figure, char point, double *value)
{
    Text digits = figure->digits;
    if (number_read(digits, point, value) || read_spaced(digits, point, value))
        return true;
    if (!number_read_grouped(digits, point, value))
        return false;
    return column->groups_thousands || currency_shows_thousands(column, figure, point) ||
           number_kind(digits) != CELL_EITHER;
}

// 1 year is among 2 years; but m is not ms.
static Text singular(Text unit)
{
    const size_t shortest_plural = strlen("days");
    if (unit.length >= shortest_plural && unit.bytes[unit.length - 1] == 's')
        unit.length--;
    return unit;
}

bool cell_units_agree(Text a, Text b)
{
    if (text_equal(singular(a), singular(b)))
        return true;
    return unit_is_known(a) && units_are_same(a, b);
}

static bool has_the_unit(const Column *column, const Figure *figure, double value)
{
    if (!figure->unit.length) {
        if (figure->in_brackets)
            return column->cell_unit != NULL;
        // 0.5 among 12% may be a half. Zero and nulls are the same in any unit.
        return !column->cell_unit || value == 0 || marks_have_number(column->marks, value);
    }
    const char *unit = column->cell_unit ? column->cell_unit : column->unit;
    // A live stream may have shown no value, and then the model's unit is the one to expect.
    if (!unit && column->shows_no_value)
        unit = column->wanted_unit;
    return unit && cell_units_agree(figure->unit, text_of(unit));
}

// Of a detection limit, it reads the limit.
static bool read_figure(const Column *column, Text cell, char point, Figure *figure, double *value)
{
    if (!figure_split(cell, figure) || !read_digits(column, figure, point, value))
        return false;
    if (figure->is_negative)
        *value = -*value;
    return has_the_unit(column, figure, *value);
}

static bool read_date(const Column *column, Text cell, char point, double *value)
{
    (void)point;
    IsoDate date;
    if (!date_read(cell, column->date_order, &date))
        return false;
    *value = date.days;
    return true;
}

static bool read_number(const Column *column, Text cell, char point, double *value)
{
    Figure figure;
    if (!read_figure(column, cell, point, &figure, value))
        return false;
    if (!figure.bound)
        return true;
    if (column->censored == CENSORED_MISSING)
        *value = NAN;
    // Half of an upper limit would lie on the wrong side of it.
    if (column->censored == CENSORED_HALF && figure.bound == '<' && *value > 0)
        *value /= 2;
    return column->censored != 0;
}

static bool read_text(const Column *column, Text cell, char point, double *value)
{
    if (text_equal_ignoring_case(cell, text_of("true")))
        *value = 1;
    else if (text_equal_ignoring_case(cell, text_of("false")))
        *value = 0;
    else
        return time_of_day_read(cell, value) || read_number(column, cell, point, value);
    return true;
}

static bool read_anything(const Column *column, Text cell, char point, double *value)
{
    return read_date(column, cell, point, value) || read_text(column, cell, point, value);
}

static bool has_doubtful_point(const Column *column, Text cell)
{
    Figure figure;
    if (!column->doubts_points || !figure_split(cell, &figure))
        return false;
    return text_has_any(figure.digits, ".") && number_kind(figure.digits) == CELL_EITHER &&
           !is_missing(column->marks, cell, '.');
}

static bool is_doubtful_date(const Column *column, Text cell)
{
    return date_is_spelt(cell) && (column->date_order == ORDER_UNKNOWN || date_lacks_century(cell));
}

static bool bears_passed_unit(const Column *column, const Figure *figure)
{
    return column->passed_unit && !column->to_table_unit.changes &&
           cell_units_agree(figure->unit, text_of(column->passed_unit));
}

// 1.200,5 € becomes 1200.5 €. NULL if the digits are plain already.
static char *respell_digits(Text cell, Text digits, char point, double magnitude, char *out)
{
    if (!text_has_any(digits, ",") && number_read(digits, point, &(double){0}))
        return NULL;
    Text before = text_between(cell.bytes, digits.bytes);
    Text after = text_after(cell, before.length + digits.length);
    out = number_write(mempcpy(out, before.bytes, before.length), magnitude);
    return mempcpy(out, after.bytes, after.length);
}

static char *respell_figure(const Column *column, Text cell, char point, char *out)
{
    Figure figure;
    double value;
    if (is_missing(column->marks, cell, point) ||
        !read_figure(column, cell, point, &figure, &value))
        return NULL;
    if (bears_passed_unit(column, &figure))
        return respell_digits(cell, figure.digits, point, fabs(value), out);
    if (figure.bound)
        *out++ = figure.bound;
    if (marks_have_number(column->marks, value))
        return number_write(out, value);
    out = number_write(out, unit_convert(column->to_table_unit, value));
    if (!column->passed_unit)
        return out;
    *out++ = ' ';
    return mempcpy(out, column->passed_unit, strlen(column->passed_unit));
}

static char *respell_number(const Column *column, Text cell, char point, char *out)
{
    if (column->to_table_unit.changes)
        return respell_figure(column, cell, point, out);
    Text digits;
    double value;
    if (column->cell_unit && point == '.' &&
        column_read_usual_cell(column, cell, point, &digits, &value)) {
        if (!column->passed_unit)
            return mempcpy(out, digits.bytes, digits.length);
        if (column->passed_unit == column->cell_unit)
            return NULL;
    }
    // Zero needs no unit.
    if (number_read(cell, point, &value) && (!column->passed_unit || value == 0))
        return NULL;
    return respell_figure(column, cell, point, out);
}

static const char *remedy_for_date(const Column *column, Text cell)
{
    if (!date_is_spelt(cell))
        return "Mend it or, if it marks a missing value, name it with --na. If the column holds "
               "labels, use cat(COLUMN). --bad-rows skip leaves such rows out.";
    if (date_lacks_century(cell))
        return "Its year may lie in either century. Save the column with years of four digits.";
    if (column->date_order == ORDER_UNKNOWN)
        return "The column's values do not tell the order of day and month. Say --dates dmy or "
               "--dates mdy.";
    if (column->date_order == DAY_FIRST)
        return "The column is read with the day first. Use one order throughout, and name it: "
               "--dates dmy or --dates mdy.";
    return "The column is read with the month first. Use one order throughout, and name it: "
           "--dates dmy or --dates mdy.";
}

// NULL where the cell is not much like a number.
static const char *remedy_for_figure(const Column *column, Text cell)
{
    Figure figure;
    double value;
    if (!figure_split(cell, &figure))
        return NULL;
    if (figure.bound && !column->censored)
        return "For a detection limit, say what to take: --censored limit, half or missing. If "
               "the column holds labels, use cat(COLUMN).";
    if (figure.in_brackets && !figure.unit.length && !column->cell_unit)
        return "Brackets are a minus only where the cells have a unit or a currency: write -7 for (7). If the column holds labels, use cat(COLUMN).";
    bool is_symbol = figure.is_money || text_is(figure.unit, "%");
    bool is_unit = is_symbol || !figure.unit_touches || column->cell_unit || figure.in_brackets;
    bool has_unit =
        has_the_unit(column, &figure, number_read(figure.digits, '.', &value) ? value : 1);
    if (!has_unit && is_unit)
        return "Give every cell of the column the same unit, or none. If the column holds labels, "
               "use cat(COLUMN).";
    CellKind kind = has_unit ? number_kind(figure.digits) : CELL_WORD;
    if (kind == CELL_EITHER)
        return "That mark could be a decimal one or a thousands one. Say which the decimal mark "
               "is: --decimal point or --decimal comma.";
    if (kind == CELL_POINT || kind == CELL_COMMA)
        return "Its decimal mark is not the one that the table is read with. Use one mark "
               "throughout, and name it: --decimal point or --decimal comma.";
    return NULL;
}

static const char *remedy_for_number(const Column *column, Text cell)
{
    const char *remedy = remedy_for_figure(column, cell);
    if (remedy)
        return remedy;
    if (column->shows_no_value && date_is_spelt(cell))
        return remedy_for_date(column, cell);
    return "If it marks a missing value, name it with --na. If the column holds labels, use "
           "cat(COLUMN). --bad-rows skip leaves such rows out.";
}

static const char *remedy_for_text(const Column *column, Text cell)
{
    Figure figure;
    if (figure_split(cell, &figure) && figure.bound && !column->censored)
        return remedy_for_figure(column, cell);
    return "This column is text, so it can only be a category or be compared with = or !=, as in "
           "--where zone=A.";
}

const CellStyle number_style = {read_number, remedy_for_number, has_doubtful_point, respell_number};
const CellStyle date_style = {read_date, remedy_for_date, is_doubtful_date, NULL};
const CellStyle text_style = {read_text, remedy_for_text, NULL, NULL};
const CellStyle open_style = {read_anything, remedy_for_number, has_doubtful_point, respell_number};
