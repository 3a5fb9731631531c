// The one writer: commas, decimal points, and quotes only where a field needs them.
#pragma once

#include "csv/block.h"
#include "number/number.h"

// A field that holds '#' is quoted too, so that it can never pass for a comment.
void buffer_put_field(Buffer *out, Text field);

// Writes a field and a comma; buffer_end_row turns the last comma into a newline.
void buffer_put_cell(Buffer *out, Text field);
void buffer_put_name_cell(Buffer *out, Text name, Text unit); // which may be empty
void buffer_put_number_cell(Buffer *out, double value);

static inline void buffer_end_row(Buffer *out)
{
    out->length--;
    buffer_put_char(out, '\n');
}

// By how much a cell may grow when it is respelt: a number, a blank and a unit.
enum { RESPELLING_ROOM = NUMBER_ROOM + 1 + LONGEST_CELL_UNIT };

// What follows writes into room that the caller has reserved, and returns the new end.
// Together, the block's fields need no more than this, once each.
static inline size_t block_room(const Block *block)
{
    size_t quotes_and_commas = 3 * block->file->dialect.width;
    size_t numbers = RESPELLING_ROOM * block->file->respelt_columns;
    return 2 * block->size + (quotes_and_commas + numbers) * block->rows;
}

// Copies at least 32 bytes, so both sides need that much slack.
static inline char *put_bytes(char *out, Text text)
{
    if (text.length <= 32)
        memcpy(out, text.bytes, 32);
    else
        memcpy(out, text.bytes, text.length);
    return out + text.length;
}

char *put_delicate_field(char *out, const Block *block, Text field);

static inline char *put_block_field(char *out, const Block *block, Text field)
{
    return block->delicate ? put_delicate_field(out, block, field) : put_bytes(out, field);
}

typedef signed char ByteVector __attribute__((vector_size(16)));

// A number, with its decimal comma made a point. It needs the same slack.
static inline char *put_with_point(char *out, Text number)
{
    size_t done = 0;
    do {
        ByteVector bytes;
        memcpy(&bytes, number.bytes + done, 16);
        // A comparison of vectors gives a mask.
        bytes += (bytes == ',') & ('.' - ',');
        memcpy(out + done, &bytes, 16);
    } while ((done += 16) < number.length);
    return out + number.length;
}

// Columns that are neighbours in the table, from `first` up to `end`.
typedef struct {
    size_t first, end;
} ColumnRun;

// Whether the run's fields can be copied in one piece.
bool run_is_verbatim(const Block *block, ColumnRun run);

// Before a block's rows are passed on: refuses a number that is in doubt here, and that the next
// tool would read without a doubt.
void block_check_passable(Block *block);

char *put_run_respelling(char *out, const Block *block, size_t row, ColumnRun run);

// The run's fields, their values unchanged, each followed by a comma. Their headers are the
// columns' whole names.
static inline char *put_run(char *out, const Block *block, size_t row, ColumnRun run, bool verbatim)
{
    if (!verbatim && block->file->respelt_columns)
        return put_run_respelling(out, block, row, run);
    // Held here, since any write of text might otherwise have changed them.
    const int32_t *before = block->before + row * block->stride,
                  *after = block->after + row * block->stride;
    const size_t *field_of = block->file->field_of, span = verbatim ? run.end - run.first : 1;
    const char *text = block->text;
    const bool delicate = block->delicate && !verbatim;
    for (size_t column = run.first; column < run.end; column += span) {
        Text fields = text_between(text + before[field_of[column]] + 1,
                                   text + after[field_of[column] + span - 1]);
        out = delicate ? put_delicate_field(out, block, fields) : put_bytes(out, fields);
        *out++ = ',';
    }
    return out;
}
