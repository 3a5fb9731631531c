#include "sniff/watches.h"

// How the lines of one field would read without its quotes.
typedef struct {
    size_t fitting, misfits; // lines that would have the table's fields, and those that would not
    size_t numbers;          // that would fall in numeric columns
} Reading;

static Text cut_field(Text *rest, char separator)
{
    if (separator != ' ')
        return text_trim(text_cut(rest, separator));
    size_t end = 0;
    while (end < rest->length && !is_blank(rest->bytes[end]))
        end++;
    Text field = {rest->bytes, end};
    *rest = text_trim(text_after(*rest, end));
    return field;
}

static size_t count_fields(Text line, char separator)
{
    size_t count = 0;
    if (separator == ' ') {
        while (cut_field(&line, separator).length)
            count++;
        return count ? count : 1;
    }
    for (size_t i = 0; i < line.length; i++)
        if (line.bytes[i] == separator)
            count++;
    return count + 1;
}

// Tries a line as the fields from `first` up to `end`.
static void try_line(Reading *reading, const Dialect *dialect, Text line, size_t first, size_t end)
{
    if (dialect->separator == ' ')
        line = text_trim(line);
    size_t count = count_fields(line, dialect->separator), numbers = 0;
    size_t spare = end == dialect->width ? dialect->widest - dialect->width : 0;
    bool fits = count >= end - first && count <= end - first + spare;
    for (size_t field = first; fits && field < end; field++) {
        const Column *column = &dialect->columns[field];
        Text cell = cut_field(&line, dialect->separator);
        if (column->type == COLUMN_TEXT || is_missing(column->marks, cell, dialect->point))
            continue;
        if (text_has_any(cell, "0123456789"))
            numbers++;
        else
            fits = false;
    }
    if (fits) {
        reading->fitting++;
        reading->numbers += numbers;
    } else {
        reading->misfits++;
    }
}

// Its first line would end a row, its last would start one, and those between would be whole.
static bool holds_rows(const Dialect *dialect, size_t field, Text text)
{
    Reading reading = {0};
    size_t breaks = text_count_lines(text);
    if (!breaks)
        return false;
    try_line(&reading, dialect, text_cut_line(&text), field, dialect->width);
    for (size_t i = 1; i < breaks; i++) {
        Text line = text_cut_line(&text);
        if (line.length)
            try_line(&reading, dialect, line, 0, dialect->width);
    }
    try_line(&reading, dialect, text, 0, field + 1);
    return reading.numbers && reading.fitting > reading.misfits;
}

static bool takes_several_lines(const Block *block, size_t row)
{
    size_t first = row * block->stride, last = first + block->file->dialect.width - 1;
    Text text =
        text_between(block->text + block->before[first] + 1, block->text + block->after[last]);
    return memchr(text.bytes, '\n', text.length) || memchr(text.bytes, '\r', text.length);
}

static bool see_block(void *state, const Block *block, Error *error)
{
    (void)state;
    const Dialect *dialect = &block->file->dialect;
    if (!block->delicate || block->lines == block->rows_split)
        return true;
    for (size_t row = 0; row < block_rows_to_fault(block); row++) {
        if (!takes_several_lines(block, row))
            continue;
        for (size_t field = 0; field < dialect->width; field++) {
            Text text = block_field_at(block, row * block->stride + field);
            if (!holds_rows(dialect, field, text))
                continue;
            size_t line = block_line_at(block, (size_t)(text.bytes - block->text));
            return fail(error,
                        "%s:%zu: column %s: a quote opens here and closes on line %zu, around what "
                        "look like whole rows\n"
                        "Remove the two quotes, or say --trust=quote if all that is one field.",
                        dialect->name, line, SHOWN(dialect->columns[field].name),
                        line + text_count_lines(text));
        }
    }
    return true;
}

const RowWatch quotes_watch = {.guard = GUARD_QUOTE, .see_block = see_block};
