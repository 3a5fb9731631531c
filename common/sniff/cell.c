#include "sniff/cell.h"

#include "base/memory.h"
#include "number/number.h"

// A thousands mark has something before it, and three digits after it.
static bool point_may_group(Text field)
{
    return field.length >= 5 && field.bytes[field.length - 4] == '.';
}

CellKind number_kind(Text field)
{
    double value;
    bool point = number_read(field, '.', &value);
    if (point && !memchr(field.bytes, '.', field.length))
        return CELL_INTEGER;
    if (point && !point_may_group(field))
        return CELL_POINT;
    point = point || number_read_grouped(field, '.', &value);
    bool comma = number_read(field, ',', &value) || number_read_grouped(field, ',', &value);
    if (point && comma)
        return CELL_EITHER;
    if (point)
        return CELL_POINT;
    return comma ? CELL_COMMA : CELL_WORD;
}

static size_t formatting_length(Text text)
{
    static const char *const formatting[] = {"%",      "$",      "(",      ")",      " ",
                                             "'",      "=",      "\u20ac", "\u00a3", "\u00a5",
                                             "\u2212", "\u00a0", "\u202f", "\u2019"};
    return text_prefix_length(text, formatting, COUNT_OF(formatting));
}

static bool is_formatted_number(Text field)
{
    char bare[LONGEST_FORMATTED_NUMBER];
    size_t length = 0;
    if (field.length > sizeof bare)
        return false;
    Text rest = field;
    while (rest.length) {
        size_t formatting = formatting_length(rest);
        if (!formatting)
            bare[length++] = rest.bytes[0];
        rest = text_after(rest, larger(formatting, 1));
    }
    return length < field.length && number_kind((Text){bare, length}) != CELL_WORD;
}

// Most cells are such as -12.5, and are known by their shape at a fraction of the cost of their
// value. CELL_WORD for any other.
static CellKind plain_number_kind(Text field)
{
    size_t at = field.bytes[0] == '-' ? 1 : 0, digits = 0, points = 0;
    for (; at < field.length; at++) {
        if (is_digit(field.bytes[at]))
            digits++;
        else if (field.bytes[at] != '.' || points++)
            return CELL_WORD;
    }
    if (!digits || digits > LONGEST_FORMATTED_NUMBER || point_may_group(field))
        return CELL_WORD;
    return points ? CELL_POINT : CELL_INTEGER;
}

CellKind cell_kind(const MissingMarks *marks, Text field)
{
    if (is_missing(marks, field, '.'))
        return CELL_MISSING;
    CellKind kind = plain_number_kind(field);
    if (kind == CELL_WORD)
        kind = number_kind(field);
    return kind == CELL_WORD && is_formatted_number(field) ? CELL_FORMATTED : kind;
}
