#include "sniff/ahead.h"

#include "base/memory.h"
#include "csv/block.h"
#include "csv/cut.h"
#include "csv/limits.h"
#include "number/number.h"
#include "sniff/opening.h"
#include "sniff/values.h"

enum {
    WINDOW = 256 << 10,
    ENOUGH_VALUES = 100, // that a few stray words among them do not win the vote
};

typedef struct {
    Dialect *dialect;
    Source *source;
    Buffer held;
    size_t seen; // of the bytes that are held
    Block block;
    ColumnValues *values; // of each column that has shown none before
} ReadAhead;

// False if no more is to be had.
static bool hold_more(ReadAhead *ahead, size_t wanted, bool live)
{
    Error ignored;
    while (ahead->held.length < wanted) {
        if (source_at_end(ahead->source) || (live && source_is_idle(ahead->source, 0)))
            return false;
        if (!source_read(ahead->source, &ahead->held, wanted - ahead->held.length, &ignored))
            return false;
    }
    return true;
}

// Splitting rewrites the text, so the block gets a copy.
static void split_unseen(ReadAhead *ahead)
{
    Block *block = &ahead->block;
    Text unseen = text_after(buffer_text(&ahead->held), ahead->seen);
    cut_copy(block, unseen);
    if (source_at_end(ahead->source))
        block->text[block->size++] = '\n'; // in the margin
    block->size =
        length_of_whole_records((Text){block->text, block->size}, ahead->dialect->separator);
    block->fault.found = false;
    block_split(block);
    ahead->seen += smaller(block->size, unseen.length);
}

static void seek_order(Column *column, const Block *block, size_t field)
{
    for (size_t row = 0; row < block->rows; row++) {
        column->date_order = date_order_shown(block_field_at(block, row * block->stride + field));
        if (column->date_order != ORDER_UNKNOWN) {
            column->is_unsettled = false;
            return;
        }
    }
}

// A plain number ends the search, for sparse measurements are common and must cost little.
static void seek_type(Column *column, ColumnValues *values, const Block *block, size_t field)
{
    char point = block->file->dialect.point;
    for (size_t row = 0; row < block->rows && values->cells < SAMPLE_RECORDS; row++)
        column_values_add(values, column, block_field_at(block, row * block->stride + field),
                          point);
    if (!values->cells)
        return;
    if (values->cells >= ENOUGH_VALUES ||
        number_read(names_text(&values->distinct, 0), point, &(double){0}))
        decide_type(column, values);
}

static void look_at_block(ReadAhead *ahead)
{
    for (size_t field = 0; field < ahead->dialect->width; field++) {
        Column *column = &ahead->dialect->columns[field];
        if (column->is_unsettled && column->shows_no_value)
            seek_type(column, &ahead->values[field], &ahead->block, field);
        if (column->is_unsettled && column->type == COLUMN_DATE)
            seek_order(column, &ahead->block, field);
    }
}

// The source takes back only the bytes that it gave last, so first it gives all that it holds.
static void give_back(ReadAhead *ahead)
{
    Source *source = ahead->source;
    hold_more(ahead, ahead->held.length + source->returned.length - source->returned_at, false);
    source_unread(source, buffer_text(&ahead->held));
}

void read_ahead(Dialect *dialect, size_t field, Source *source, const TableOptions *options,
                size_t *budget)
{
    TableOptions lenient = *options;
    lenient.bad_rows = BAD_ROWS_SKIP;
    TableFile file = {.dialect = *dialect, .options = &lenient};
    ReadAhead ahead = {dialect, source, .block = {.file = &file},
                       .values = NEW(ColumnValues, dialect->width)};
    bool goes_on = true;
    while (goes_on && dialect->columns[field].is_unsettled) {
        goes_on = hold_more(&ahead, ahead.held.length + WINDOW, options->live);
        split_unseen(&ahead);
        look_at_block(&ahead);
        if (ahead.held.length >= *budget || ahead.held.length - ahead.seen > LONGEST_RECORD)
            goes_on = false;
    }
    for (size_t i = 0; i < dialect->width; i++) {
        if (!goes_on && dialect->columns[i].shows_no_value && ahead.values[i].cells)
            decide_type(&dialect->columns[i], &ahead.values[i]);
        names_free(&ahead.values[i].distinct);
    }
    *budget -= smaller(*budget, ahead.held.length);
    give_back(&ahead);
    free(ahead.values);
    block_free(&ahead.block);
    buffer_free(&ahead.held);
}
