#include "csv/block.h"

#include "base/memory.h"

void block_free(Block *block)
{
    buffer_free(&block->storage);
    free(block->asides);
    free(block->marks);
    free(block->bounds);
    free(block->flags);
    free(block->styles);
    free(block->staged);
    record_parser_free(&block->parser);
}

void block_make_staged(Block *block, size_t count)
{
    block->staged_stride = block->rows;
    RESERVE(block->staged, block->staged_capacity, count * block->rows + 1);
}

void block_blank_dropped_rows(const Block *block, double *values)
{
    if (!block->dropped)
        return;
    for (size_t row = 0; row < block->rows; row++)
        values[row] = block_keeps(block, row) ? values[row] : NAN;
}

size_t block_row_offset(const Block *block, size_t row)
{
    return (size_t)(block_field_at(block, row * block->stride).bytes - block->text);
}

size_t block_line_at(const Block *block, size_t offset)
{
    return block->first_line + text_count_lines((Text){block->text, offset});
}

size_t block_row_line(const Block *block, size_t row)
{
    // A wide table asks for each of its columns, so the lines are counted only if they must be.
    return block->lines == block->rows ? block->first_line + row
                                       : block_line_at(block, block_row_offset(block, row));
}

static void keep_earliest(Fault *fault, size_t offset, const Error *error)
{
    if (!fault->found || offset < fault->offset)
        *fault = (Fault){true, offset, *error};
}

void block_fail_at(Block *block, size_t offset, const Error *error)
{
    keep_earliest(&block->fault, offset, error);
}

bool block_reject_record(Block *block, size_t offset, const Error *error)
{
    if (block->file->options->bad_rows != BAD_ROWS_SKIP) {
        block_fail_at(block, offset, error);
        return false;
    }
    keep_earliest(&block->first_skipped, offset, error);
    block->skipped++;
    return true;
}

__attribute__((format(printf, 4, 0))) static void
turn_down(Block *block, size_t row, bool skippable, const char *format, va_list arguments)
{
    if (row >= block->rows || (skippable && !block_keeps(block, row)))
        return;
    Error error;
    error_set_list(&error, STATUS_FAILED, format, arguments);
    if (skippable && block_reject_record(block, block_row_offset(block, row), &error)) {
        block_drop(block, row);
        return;
    }
    block_fail_at(block, block_row_offset(block, row), &error);
    block->rows = row;
}

void block_refuse(Block *block, size_t row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    turn_down(block, row, false, format, arguments);
    va_end(arguments);
}

void block_reject(Block *block, size_t row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    turn_down(block, row, true, format, arguments);
    va_end(arguments);
}
