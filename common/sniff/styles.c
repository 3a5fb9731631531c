#include "sniff/styles.h"

#include "base/memory.h"
#include "number/number.h"
#include "sniff/cell.h"

#define TYPOGRAPHIC_MINUS "\u2212"

// The length of the blank or apostrophe that starts the text, or 0.
static size_t spacer_length(Text text)
{
    static const char *const spacers[] = {" ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(spacers); i++)
        if (text_starts(text, spacers[i]))
            return strlen(spacers[i]);
    return 0;
}

// 1 234,5 and 1'234.5: groups marked by something that is never a decimal mark.
static bool read_spaced(Text cell, char point, double *value)
{
    const char thousands_mark = point == '.' ? ',' : '.';
    char marked[LONGEST_DRESSED_NUMBER];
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

static bool read_figures(const Column *column, Text cell, char point, bool settled, double *value)
{
    if (number_read(cell, point, value) || read_spaced(cell, point, value))
        return true;
    if (!number_read_grouped(cell, point, value))
        return false;
    return settled || cell_kind(column->marks, cell) != CELL_EITHER;
}

static bool read_signed(const Column *column, Text cell, char point, bool settled, double *value)
{
    if (!text_starts(cell, TYPOGRAPHIC_MINUS))
        return read_figures(column, cell, point, settled, value);
    Text figures = text_after(cell, strlen(TYPOGRAPHIC_MINUS));
    if (!figures.length || !is_digit(figures.bytes[0]))
        return false;
    if (!read_figures(column, figures, point, settled, value))
        return false;
    *value = -*value;
    return true;
}

static bool read_cautiously(const Column *column, Text cell, char point, double *value)
{
    return read_signed(column, cell, point, false, value);
}

static bool read_grouped(const Column *column, Text cell, char point, double *value)
{
    return read_signed(column, cell, point, true, value);
}

static const char *remedy_for(const Column *column, Text cell)
{
    switch (cell_kind(column->marks, cell)) {
    case CELL_EITHER:
        return "That mark could be a decimal one or a thousands one. Say which the decimal mark "
               "is: --decimal point or --decimal comma.";
    case CELL_POINT:
    case CELL_COMMA:
        return "Its decimal mark is not the one that the table is read with. Use one mark "
               "throughout, and name it: --decimal point or --decimal comma.";
    case CELL_DRESSED:
        return "Save the column as plain numbers, without units, signs of currency or percent, "
               "brackets or blanks.";
    default:
        if (column->type == COLUMN_TEXT)
            return "This column is text, so it can only be a category or be compared with = or !=, as in --where ok=True. Dates are text too.";
        return "If it marks a missing value, name it with --na. If the column holds labels, use "
               "cat(COLUMN). --bad-rows skip leaves such rows out.";
    }
}

const CellStyle cautious_style = {read_cautiously, remedy_for};
const CellStyle grouped_style = {read_grouped, remedy_for};
