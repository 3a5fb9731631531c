// A second table shows by its header: the first one's again below a new title, or other names
// above more numbers. Such a line is set aside as no row, or has a word where a number was wanted,
// so plain rows are passed over unread.
#include "sniff/watches.h"

#include "csv/aside.h"

typedef struct {
    bool below_gap, below_title; // of the next block's first line
    bool has_rows;               // with numbers, so there is a first table
    bool has_names;              // a line that may be a header waits for numbers below it
    size_t names_width;
    Error refusal; // for when they come
} TableWatch;

// A row or an aside.
typedef struct {
    size_t offset;
    bool is_row, is_repeat;
    RecordLook look;
} Line;

static Line line_of_row(const Block *block, size_t row)
{
    return (Line){.offset = block_row_offset(block, row),
                  .is_row = true,
                  .look = record_look(block, row * block->stride, block->file->dialect.width)};
}

static Line line_of_aside(const Aside *aside)
{
    return (Line){.offset = aside->offset, .is_repeat = aside->is_repeat, .look = aside->look};
}

static bool is_title(const Line *line)
{
    if (line->is_repeat || line->look.numbers)
        return false;
    return !line->is_row || (line->look.filled == 1 && line->look.width > 1);
}

// Whether the line above the one that holds `offset` is empty, but for separators.
static bool is_below_gap(const TableWatch *watch, const Block *block, size_t offset)
{
    const char *text = block->text;
    size_t at = offset;
    while (at && !is_break(text[at - 1]))
        at--;
    if (!at)
        return watch->below_gap;
    bool ends_in_crlf = at > 1 && text[at - 2] == '\r' && text[at - 1] == '\n';
    at -= ends_in_crlf ? 2 : 1;
    while (at && (is_blank(text[at - 1]) || text[at - 1] == block->file->dialect.separator))
        at--;
    return !at || is_break(text[at - 1]);
}

// A bad row may have words in two numeric columns too, but seldom two different ones.
static bool may_be_header(const TableWatch *watch, const Block *block, const Line *line)
{
    if (!watch->has_rows || line->look.numbers || line->look.filled < 2 || !line->look.is_all_names)
        return false;
    if (block->fault.found && line->offset > block->fault.offset)
        return false; // the earlier error is told first
    if (block->fault.found && line->offset == block->fault.offset && line->look.moves_first_name)
        return false; // the header in another order, which has a remedy of its own
    if (line->is_row && !line->look.words_for_numbers)
        return false;
    if (line->is_row && line->look.words_for_numbers > 1)
        return true;
    return line->look.shares_a_name || watch->below_title ||
           is_below_gap(watch, block, line->offset);
}

static void word_refusal(Error *error, const Block *block, const Line *line)
{
    size_t number = block_line_at(block, line->offset);
    error_set(error, STATUS_FAILED,
              "%s:%zu: this line looks like the header of a second table\n"
              "Give each table a file of its own: head -n %zu keeps the first, with any title of "
              "the second. If the line is only a bad row, say --trust=table.",
              block->file->dialect.name, number, number - 1);
}

static bool see_line(TableWatch *watch, const Block *block, Line line, Error *error)
{
    if (line.is_repeat && watch->below_title) {
        word_refusal(error, block, &line);
        return false;
    }
    if (watch->has_names && line.look.numbers) {
        watch->has_names = false;
        // R leaves the row names out of the header.
        if (line.look.width == watch->names_width || line.look.width == watch->names_width + 1) {
            *error = watch->refusal;
            return false;
        }
    }
    if (!watch->has_names && !line.is_repeat && may_be_header(watch, block, &line)) {
        watch->has_names = true;
        watch->names_width = line.look.width;
        word_refusal(&watch->refusal, block, &line);
    }
    if (line.look.numbers)
        watch->has_rows = true;
    watch->below_title = is_title(&line);
    return true;
}

// The first from `row` on that was dropped or had an unusual cell; else `end`.
static size_t next_flagged_row(const Block *block, size_t row, size_t end)
{
    uint64_t eight_flags = 0;
    while (row + sizeof eight_flags <= end) {
        memcpy(&eight_flags, block->flags + row, sizeof eight_flags);
        if (eight_flags)
            break;
        row += sizeof eight_flags;
    }
    while (row < end && !block->flags[row])
        row++;
    return row;
}

// The first from `row` on that is flagged and has no number; else `end`.
static size_t next_wordy_row(const Block *block, size_t row, size_t end)
{
    row = next_flagged_row(block, row, end);
    while (row < end && row_has_number(block, row))
        row = next_flagged_row(block, row + 1, end);
    return row;
}

// Of a run of plain rows only the first may end a wait for numbers, and only the last be a title.
static bool see_rows(TableWatch *watch, const Block *block, size_t row, size_t end, Error *error)
{
    while (row < end) {
        if (!watch->has_names) {
            size_t wordy = next_wordy_row(block, row, end);
            if (wordy > row)
                row = wordy - 1;
        }
        // Below a fault, only a header that was seen above it is of interest.
        if (row >= block_rows_to_fault(block) && !watch->has_names)
            return true;
        if (!see_line(watch, block, line_of_row(block, row), error))
            return false;
        row++;
    }
    return true;
}

static bool has_numeric_column(const Dialect *dialect)
{
    for (size_t field = 0; field < dialect->width; field++)
        if (dialect->columns[field].type != COLUMN_TEXT)
            return true;
    return false;
}

static bool see_block(void *state, const Block *block, Error *error)
{
    TableWatch *watch = state;
    if (!block->size || !has_numeric_column(&block->file->dialect))
        return true;
    size_t row = 0;
    for (size_t i = 0; i < block->aside_count; i++) {
        const Aside *aside = &block->asides[i];
        if (!see_rows(watch, block, row, aside->rows_above, error) ||
            !see_line(watch, block, line_of_aside(aside), error))
            return false;
        row = aside->rows_above;
    }
    if (!see_rows(watch, block, row, block->rows_split, error))
        return false;
    watch->below_gap = is_below_gap(watch, block, block->size);
    return true;
}

static bool end_file(void *state, Error *error)
{
    (void)error;
    *(TableWatch *)state = (TableWatch){0};
    return true;
}

const RowWatch second_table_watch = {GUARD_TABLE, sizeof(TableWatch), see_block, end_file};
