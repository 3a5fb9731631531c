#include "table/numbers.h"

#include "base/memory.h"
#include "number/number.h"
#include "table/cell.h"
#include "table/limits.h"

enum { TILE_BYTES = 16 << 10, FEWEST_TILE_ROWS = 64 };

static const char *remedy_for(const Block *block, const Column *column, Text field)
{
    if (block->file->options->design)
        return "A design holds numbers, empty fields and cat(...) columns: make it with rg-design. "
               "For a target of labels, use rg-logfit.";
    switch (cell_kind(column->marks, field)) {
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
        if (column->is_text)
            return "This column is text, so it can only be a category or be compared with = or !=, as in --where ok=True. Dates are text too.";
        return "If it marks a missing value, name it with --na. If the column holds labels, use "
               "cat(COLUMN). --bad-rows skip leaves such rows out.";
    }
}

// 1 234,5 and 1'234.5: groups marked by something that is never a decimal mark.
static bool read_spaced(Text field, char point, double *value)
{
    static const char *const spacers[] = {" ", "'", "\u00a0", "\u202f", "\u2019"};
    const char mark = point == '.' ? ',' : '.';
    char marked[48];
    size_t length = 0;
    while (field.length && length < sizeof marked && field.bytes[0] != mark) {
        size_t spacer = 0;
        for (size_t i = 0; i < COUNT_OF(spacers); i++)
            spacer = text_starts(field, spacers[i]) ? strlen(spacers[i]) : spacer;
        marked[length++] = (char)(spacer ? mark : field.bytes[0]);
        field = text_after(field, larger(spacer, 1));
    }
    return !field.length && number_read_grouped((Text){marked, length}, point, value);
}

// 1,234.5 can only be read one way; 1,234 needs the user's word on the decimal mark.
static bool read_reworded(const Block *block, const Marks *marks, Text field, double *value)
{
    const Dialect *dialect = &block->file->dialect;
    if (block->file->options->design)
        return false;
    bool minus = text_starts(field, "\u2212");
    Text size = text_after(field, minus ? strlen("\u2212") : 0);
    bool read =
        (!minus || (size.length && is_digit(size.bytes[0]))) &&
        (number_read(size, dialect->point, value) || read_spaced(size, dialect->point, value) ||
         (number_read_grouped(size, dialect->point, value) &&
          (dialect->groups_thousands || cell_kind(marks, size) != CELL_EITHER)));
    if (read && minus)
        *value = -*value;
    return read;
}

// Were such a row skipped, the rows below it would be read with their columns swapped.
static bool is_header_again(const Block *block, size_t row, Text bad)
{
    const Dialect *dialect = &block->file->dialect;
    bool names_a_column = false, has_first_name = false;
    for (size_t field = 0; field < dialect->width; field++) {
        names_a_column |= text_equal(bad, dialect->columns[field].name);
        has_first_name |= text_equal(block_field_at(block, row * block->stride + field),
                                     dialect->columns[0].name);
    }
    return names_a_column && has_first_name;
}

static double read_unusual(Block *block, NumberColumn *column, size_t row, Text field)
{
    const TableFile *file = block->file;
    double value;
    block->flags[row] |= ROW_RESPELT;
    column->gaps = true;
    const Marks *marks = file->marks_of[column->column];
    if (is_missing(marks, field, file->dialect.point))
        return NAN;
    if (read_reworded(block, marks, field, &value)) {
        column->reworded = true;
        return value;
    }
    const Column *own = &file->dialect.columns[file->field_of[column->column]];
    if (row < block->rows && is_header_again(block, row, field))
        block_refuse(
            block, row,
            "this is the header again, with its columns in another order\nName the files as arguments instead of joining them: they are then matched by name.");
    if (row < block->rows && block_keeps(block, row))
        block_reject(block, row, "column %s: \"%s\" is not a %snumber\n%s", SHOWN(own->name),
                     SHOWN(field), isinf(strtod(SHOWN(field), NULL)) ? "finite " : "",
                     remedy_for(block, own, field));
    return NAN;
}

static void read_tile(Block *block, NumberColumn *column, size_t first, size_t count)
{
    size_t start = first * block->stride + block->file->field_of[column->column];
    FieldRun run = {
        block->text, block->before + start,      block->after + start,         block->stride,
        count,       block->file->dialect.point, block->styles[column->column]};
    uint32_t undecided[LONGEST_RUN];
    double *values = column->values + first;
    size_t left = kernels->read_numbers(&run, values, &column->extent, &column->gaps, undecided);
    size_t missed = left;
    for (size_t i = 0; i < left; i++) {
        Text field = block_field_at(block, start + undecided[i] * block->stride);
        double *value = &values[undecided[i]];
        if (!number_read(field, run.point, value)) {
            *value = read_unusual(block, column, first + undecided[i], field);
            missed--;
        }
        extent_include(&column->extent, *value);
    }
    if (missed > count / 8 && run.style < NUMBERS_SCIENTIFIC)
        block->styles[column->column]++;
}

static void blank_marked_numbers(Block *block, NumberColumn *column)
{
    const Marks *marks = block->file->marks_of[column->column];
    for (size_t i = 0; i < marks->number_count; i++) {
        double mark = marks->numbers[i];
        for (size_t row = 0;
             mark >= column->extent.least && mark <= column->extent.most && row < block->rows;
             row++) {
            if (column->values[row] == mark) {
                column->values[row] = NAN;
                column->gaps = true;
                block->flags[row] |= ROW_RESPELT;
            }
        }
    }
}

void block_read_numbers(Block *block, NumberColumn *columns, size_t count)
{
    if (!block->styles)
        block->styles = NEW(NumberStyle, MOST_COLUMNS);
    // A tile of rows stays in the first-level cache while each of its columns is read.
    size_t tile = round_up(TILE_BYTES * block->rows / larger(block->size, 1), ROW_GROUP);
    tile = smaller(larger(tile, FEWEST_TILE_ROWS), LONGEST_RUN);
    for (NumberColumn *column = columns; column < columns + count; column++) {
        column->extent = EMPTY_EXTENT;
        column->gaps = column->reworded = false;
    }
    for (size_t first = 0; first < block->rows; first += tile)
        for (size_t i = 0; i < count && first < block->rows; i++)
            read_tile(block, &columns[i], first, smaller(tile, block->rows - first));
    for (size_t i = 0; i < count; i++)
        blank_marked_numbers(block, &columns[i]);
}
