// Columns of a block, as numbers.
#pragma once

#include "csv/block.h"

typedef struct {
    size_t column;
    bool as_written; // a date is read without regard to its zone
    double *values;  // room for block_padded_rows; NaN where missing
    Extent extent;   // reaches at least as far as the values do
    bool gaps;       // some value may be missing
    bool reworded;   // some field is a number, but not as we would read it back
    bool made_anew;  // so it is with every field, and no row is flagged for it
    bool lenient;    // a field that is no number is NaN, and its row stands
    bool strays;     // there was such a field
} NumberColumn;

// A field that is neither a number nor missing rejects its row, unless that is dropped already.
void block_read_numbers(Block *block, NumberColumn *columns, size_t count);

// One field, as column_number reads it.
static inline double block_number_at(const Block *block, size_t row, size_t field)
{
    const Dialect *dialect = &block->file->dialect;
    return column_number(&dialect->columns[field],
                         block_field_at(block, row * block->stride + field), dialect->point);
}

// Refuses the first row that is kept and has such as 1.100, in a column that doubts its points.
void block_refuse_doubtful_points(Block *block, size_t column);

static inline bool block_has_points(const Block *block)
{
    return memchr(block->text, '.', block->size) != NULL;
}
