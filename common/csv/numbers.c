#include "csv/numbers.h"

#include "base/memory.h"
#include "csv/limits.h"
#include "number/number.h"

enum {
    TILE_BYTES = 16 << 10, // half of a first-level cache
    FEWEST_TILE_ROWS = 64, // to pay for each call of the kernel
};

static bool read_nothing(const Column *column, Text cell, char point, double *value)
{
    (void)column, (void)cell, (void)point;
    *value = NAN;
    return false;
}

static const char *remedy_in_design(const Column *column, Text cell)
{
    (void)column, (void)cell;
    return "A design holds numbers, empty fields and cat(...) columns: make it with rg-design. "
           "For a target of labels, use rg-logfit.";
}

const CellStyle plain_style = {read_nothing, remedy_in_design};

// Were such a row skipped, the rows below it would be read with their columns swapped.
static bool is_header_again(const Block *block, size_t row, Text bad)
{
    const Dialect *dialect = &block->file->dialect;
    bool names_a_column = false, has_first_name = false;
    for (size_t field = 0; field < dialect->width; field++) {
        if (text_equal(bad, dialect->columns[field].name))
            names_a_column = true;
        Text cell = block_field_at(block, row * block->stride + field);
        if (text_equal(cell, dialect->columns[0].name))
            has_first_name = true;
    }
    return names_a_column && has_first_name;
}

static double read_unusual(Block *block, NumberColumn *column, size_t row, Text field)
{
    const TableFile *file = block->file;
    double value;
    block->flags[row] |= ROW_RESPELT;
    column->gaps = true;
    const MissingMarks *marks = file->marks_of[column->column];
    if (is_missing(marks, field, file->dialect.point))
        return NAN;
    const Column *own = &file->dialect.columns[file->field_of[column->column]];
    if (own->style->read(own, field, file->dialect.point, &value)) {
        column->reworded = true;
        return value;
    }
    if (row < block->rows && is_header_again(block, row, field))
        block_refuse(
            block, row,
            "this is the header again, with its columns in another order\nName the files as arguments instead of joining them: they are then matched by name.");
    column->strays = true;
    if (!column->lenient && row < block->rows && block_keeps(block, row))
        block_reject(block, row, "column %s: \"%s\" is not a %snumber\n%s", SHOWN(own->name),
                     SHOWN(field), isinf(strtod(SHOWN(field), NULL)) ? "finite " : "",
                     own->style->remedy(own, field));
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
    // A number that the kernel misses costs several of its own, so beyond one in eight a wider
    // style is the cheaper.
    if (missed > count / 8 && run.style < NUMBERS_SCIENTIFIC)
        block->styles[column->column]++;
}

static void blank_marked_numbers(Block *block, NumberColumn *column)
{
    const MissingMarks *marks = block->file->marks_of[column->column];
    for (size_t i = 0; i < marks->number_count; i++) {
        double mark = marks->numbers[i];
        if (mark < column->extent.least || mark > column->extent.most)
            continue;
        for (size_t row = 0; row < block->rows; row++) {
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
        column->gaps = column->reworded = column->strays = false;
    }
    for (size_t first = 0; first < block->rows; first += tile) {
        for (size_t i = 0; i < count; i++) {
            if (first >= block->rows)
                break; // a fault has cut the block short
            read_tile(block, &columns[i], first, smaller(tile, block->rows - first));
        }
    }
    for (size_t i = 0; i < count; i++)
        blank_marked_numbers(block, &columns[i]);
}
