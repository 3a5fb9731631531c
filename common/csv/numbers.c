#include "csv/numbers.h"

#include "base/memory.h"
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

const CellStyle plain_style = {.read = read_nothing, .remedy = remedy_in_design};

// Were such a row skipped, the rows below it would be read with their columns swapped.
static bool is_header_again(const Block *block, size_t row, Text bad)
{
    const Dialect *dialect = &block->file->dialect;
    bool names_a_column = false, has_first_name = false;
    for (size_t field = 0; field < dialect->width; field++) {
        if (text_equal(bad, dialect->columns[field].header))
            names_a_column = true;
        Text cell = block_field_at(block, row * block->stride + field);
        if (text_equal(cell, dialect->columns[0].header))
            has_first_name = true;
    }
    return names_a_column && has_first_name;
}

static void refuse_doubtful_cell(Block *block, const Column *own, size_t row, Text field)
{
    block_refuse(block, row, "column %s: \"%s\" can be read in two ways\n%s", SHOWN(own->name),
                 SHOWN(field), own->style->remedy(own, field));
}

static void turn_down_cell(Block *block, const Column *own, size_t row, Text field)
{
    if (row < block->rows && is_header_again(block, row, field))
        block_refuse(
            block, row,
            "this is the header again, with its columns in another order\nName the files as arguments instead of joining them: they are then matched by name.");
    if (row >= block->rows || !block_keeps(block, row))
        return;
    // Such a row is not bad, and to skip it would leave out the first twelve days of each month.
    if (own->style->is_doubtful && own->style->is_doubtful(own, field)) {
        refuse_doubtful_cell(block, own, row, field);
        return;
    }
    // Nor is one in the other order: it shows that some of the rows that are kept are misread.
    if (own->type == COLUMN_DATE && date_is_spelt(field)) {
        block_refuse(block, row, "column %s: \"%s\" is not a date in this order\n%s",
                     SHOWN(own->name), SHOWN(field), own->style->remedy(own, field));
        return;
    }
    const char *wanted = isinf(strtod(SHOWN(field), NULL)) ? "finite number" : "number";
    if (own->type == COLUMN_DATE)
        wanted = "date";
    block_reject(block, row, "column %s: \"%s\" is not a %s%s%s\n%s", SHOWN(own->name),
                 SHOWN(field), wanted, own->cell_unit ? " in " : "",
                 own->cell_unit ? SHOWN_STRING(own->cell_unit) : "",
                 own->style->remedy(own, field));
}

static double read_unusual(Block *block, NumberColumn *column, size_t row, Text field)
{
    const Column *own = block_column(block, column->column);
    char point = block->file->dialect.point;
    double value;
    block->flags[row] |= ROW_RESPELT;
    column->gaps = true;
    if (is_missing(own->marks, field, point))
        return NAN;
    if (own->style->read(own, field, point, &value)) {
        column->reworded = true;
        return value;
    }
    column->strays = true;
    if (!column->lenient)
        turn_down_cell(block, own, row, field);
    return NAN;
}

static void refuse_other_clock(Block *block, const Column *own, size_t row, Text field)
{
    if (block->file->options->mixes_zones || !block_keeps(block, row))
        return;
    block_refuse(block, row,
                 "column %s: \"%s\" has %s time zone, but earlier times have %s\n"
                 "Give every time its zone. If those without one are in UTC, say --trust=units.",
                 SHOWN(own->name), SHOWN(field), own->clock == CLOCK_ZONED ? "no" : "a",
                 own->clock == CLOCK_ZONED ? "one" : "none");
}

static void read_dates(Block *block, NumberColumn *column, size_t first, size_t count)
{
    const Column *own = block_column(block, column->column);
    const size_t place = block->file->field_of[column->column];
    Extent extent = column->extent;
    for (size_t row = first; row < first + count; row++) {
        Text field = block_field_at(block, row * block->stride + place);
        IsoDate date = {0};
        double value = NAN;
        if (is_missing(own->marks, field, block->file->dialect.point))
            column->gaps = true;
        else if (date_read(field, own->date_order, &date))
            value = column->as_written ? date.as_written : date.days;
        else
            value = read_unusual(block, column, row, field);
        if (clocks_differ(date.clock, own->clock) && !isnan(value))
            refuse_other_clock(block, own, row, field);
        column->values[row] = value;
        extent_include(&extent, value);
    }
    column->extent = extent;
}

// The kernel could read none of these, and must not take a bare number among them.
static void read_with_units(Block *block, NumberColumn *column, size_t first, size_t count)
{
    const Column *own = block_column(block, column->column);
    const char point = block->file->dialect.point;
    for (size_t row = first; row < first + count; row++) {
        Text field = block_field(block, row, column->column), digits;
        if (!column_read_usual_cell(own, field, point, &digits, &column->values[row]))
            column->values[row] = read_unusual(block, column, row, field);
        extent_include(&column->extent, column->values[row]);
    }
}

static void read_plain_numbers(Block *block, NumberColumn *column, size_t first, size_t count)
{
    FieldRun run = block_field_run(block, block->file->field_of[column->column], first, count,
                                   block->styles[column->column]);
    uint32_t undecided[LONGEST_RUN];
    double *values = column->values + first;
    size_t left = kernels->read_numbers(&run, values, &column->extent, &column->gaps, undecided);
    size_t missed = left;
    for (size_t i = 0; i < left; i++) {
        Text field = block_field(block, first + undecided[i], column->column);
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

static void read_tile(Block *block, NumberColumn *column, size_t first, size_t count)
{
    const Column *own = block_column(block, column->column);
    if (own->type == COLUMN_DATE)
        read_dates(block, column, first, count);
    else if (own->cell_unit)
        read_with_units(block, column, first, count);
    else
        read_plain_numbers(block, column, first, count);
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

static void convert_numbers(const Block *block, NumberColumn *column, Conversion conversion)
{
    unit_convert_all(conversion, column->values, block->rows);
    column->extent = EMPTY_EXTENT;
    for (size_t row = 0; row < block->rows; row++)
        extent_include(&column->extent, column->values[row]);
}

void block_refuse_doubtful_points(Block *block, size_t column)
{
    const Column *own = block_column(block, column);
    for (size_t row = 0; row < block->rows; row++) {
        Text field = block_field(block, row, column);
        if (field.length >= strlen("1.100") && memchr(field.bytes, '.', field.length) &&
            block_keeps(block, row) && own->style->is_doubtful(own, field))
            refuse_doubtful_cell(block, own, row, field);
    }
}

static void finish_column(Block *block, NumberColumn *column)
{
    const Column *own = block_column(block, column->column);
    // With a decimal comma, the style has been asked about every point already.
    bool may_have_misread = own->doubts_points && block->file->dialect.point == '.';
    if (may_have_misread && !column->lenient && block_has_points(block))
        block_refuse_doubtful_points(block, column->column);
    if (own->to_wanted_unit.changes)
        convert_numbers(block, column, own->to_wanted_unit);
    column->made_anew = own->to_wanted_unit.changes || own->type == COLUMN_DATE || own->cell_unit;
    if (column->made_anew)
        column->reworded = true;
}

// Bytes that are asked for a slice at a time, ahead of their use.
typedef struct {
    const char *next, *end;
    size_t slice;
} Upcoming;

static Upcoming upcoming(const void *start, const void *end, size_t slices)
{
    size_t size = (size_t)((const char *)end - (const char *)start);
    return (Upcoming){start, end, size / larger(slices, 1) + 1};
}

static void fetch_slice(Upcoming *bytes)
{
    enum { CACHE_LINE = 64 };
    size_t size = smaller(bytes->slice, (size_t)(bytes->end - bytes->next));
    for (size_t done = 0; done < size; done += CACHE_LINE)
        __builtin_prefetch(bytes->next + done, 0, 2);
    bytes->next += size;
}

// A wide table's block is too large for a core's own cache, and going down a column is not a
// pattern that the processor follows. So the next tile is fetched while this one is read.
static void read_columns_of_tile(Block *block, NumberColumn *columns, size_t count, size_t first,
                                 size_t tile)
{
    enum { CACHED_BYTES = 1 << 20 };
    Upcoming bounds = {0}, text = {0};
    size_t next = first + tile;
    bool looks_ahead = block->size > CACHED_BYTES && next < block->rows && count > tile;
    if (looks_ahead) {
        const int32_t *start = block->after + next * block->stride;
        const int32_t *last = block->after + smaller(next + tile, block->rows) * block->stride - 1;
        bounds = upcoming(start, last, count);
        text = upcoming(block->text + *start, block->text + *last, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (first >= block->rows)
            break; // a fault has cut the block short
        if (looks_ahead) {
            fetch_slice(&bounds);
            fetch_slice(&text);
        }
        read_tile(block, &columns[i], first, smaller(tile, block->rows - first));
    }
}

// The watch for totals gets the sums of a few of the columns that a job reads anyway.

static double sum_of(const double *values, size_t count)
{
    double lanes[ROW_GROUP] = {0}, sum = 0; // which the compiler adds as vectors
    size_t row = 0;
    for (; row + ROW_GROUP <= count; row += ROW_GROUP) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < ROW_GROUP; lane++)
            lanes[lane] += values[row + lane];
    }
    for (; row < count; row++)
        sum += values[row];
    for (size_t lane = 0; lane < ROW_GROUP; lane++)
        sum += lanes[lane];
    return sum;
}

static void tally_column(Block *block, const NumberColumn *column)
{
    size_t field = block->file->field_of[column->column];
    if (block->tally_count == MOST_TALLIES ||
        block->file->dialect.columns[field].type != COLUMN_NUMBER)
        return;
    for (size_t i = 0; i < block->tally_count; i++)
        if (block->tallies[i].field == field)
            return;
    ColumnTally *tally = &block->tallies[block->tally_count++];
    *tally = (ColumnTally){.field = field};
    if (column->gaps) {
        for (size_t row = 0; row < block->rows; row++)
            tally_add(tally, column->values[row]);
    } else {
        tally->sum = sum_of(column->values, block->rows);
        tally->largest = fmax(-column->extent.least, column->extent.most);
    }
}

void block_read_numbers(Block *block, NumberColumn *columns, size_t count)
{
    // A tile of rows stays in the first-level cache while each of its columns is read.
    size_t tile = round_up(TILE_BYTES * block->rows / larger(block->size, 1), ROW_GROUP);
    tile = smaller(larger(tile, FEWEST_TILE_ROWS), LONGEST_RUN);
    for (NumberColumn *column = columns; column < columns + count; column++) {
        while (block->style_count <= column->column)
            APPEND(block->styles, block->style_count, (NumberStyle){0});
        column->extent = EMPTY_EXTENT;
        column->gaps = column->reworded = column->strays = false;
    }
    for (size_t first = 0; first < block->rows; first += tile)
        read_columns_of_tile(block, columns, count, first, tile);
    for (size_t i = 0; i < count; i++)
        if (block_column(block, columns[i].column)->type != COLUMN_DATE)
            blank_marked_numbers(block, &columns[i]);
    if (count && !block->file->options->design) {
        tally_column(block, &columns[0]); // still in the file's own units
        tally_column(block, &columns[count - 1]);
    }
    for (size_t i = 0; i < count; i++)
        finish_column(block, &columns[i]);
}
