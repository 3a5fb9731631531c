// The one writer: commas, decimal points, and quotes only where a field needs them.
#pragma once

#include "table/block.h"

// A field that holds '#' is quoted too, so that it can never pass for a comment.
void buffer_put_field(Buffer *out, Text field);

// Writes a field and a comma; buffer_end_row turns the last comma into a newline.
void buffer_put_cell(Buffer *out, Text field);
void buffer_put_number_cell(Buffer *out, double value);

static inline void buffer_end_row(Buffer *out)
{
    out->bytes[out->length - 1] = '\n';
}

// What follows writes into room that the caller has reserved, and returns the new end.
// Together, the fields of a row need no more than this, once each.
static inline size_t row_room(const Block *block, size_t row)
{
    const size_t width = block->file->dialect.width, first = row * block->stride;
    return 2 * (size_t)(block->after[first + width - 1] - block->before[first]) + 3 * width;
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

// A number, with its decimal comma made a point. It needs the same slack.
static inline char *put_with_point(char *out, Text number)
{
    typedef signed char Sixteen __attribute__((vector_size(16)));
    for (size_t done = 0; done < number.length; done += 16) {
        Sixteen bytes;
        memcpy(&bytes, number.bytes + done, 16);
        bytes += (bytes == ',') & ('.' - ',');
        memcpy(out + done, &bytes, 16);
    }
    return out + number.length;
}

// Columns that are neighbours in the table, from `first` up to `end`.
typedef struct {
    size_t first, end;
} ColumnRun;

// Whether the run's fields can be copied in one piece, by put_run_verbatim.
bool run_is_verbatim(const Block *block, ColumnRun run);

static inline char *put_run_verbatim(char *out, const Block *block, size_t row, ColumnRun run)
{
    size_t first = row * block->stride + block->file->field_of[run.first];
    return put_bytes(out,
                     text_between(block->text + block->before[first] + 1,
                                  block->text + block->after[first + (run.end - run.first) - 1]));
}

// The run's fields, their values unchanged, each followed by a comma.
static inline char *put_run(char *out, const Block *block, size_t row, ColumnRun run, bool verbatim)
{
    for (size_t column = run.first; column < run.end; column = verbatim ? run.end : column + 1) {
        out = verbatim ? put_run_verbatim(out, block, row, run)
                       : put_block_field(out, block, block_field(block, row, column));
        *out++ = ',';
    }
    return out;
}
