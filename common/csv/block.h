// A run of whole records, split into fields: the unit of parallel work.
#pragma once

#include "base/memory.h"
#include "csv/dialect.h"
#include "csv/options.h"
#include "csv/record.h"
#include "kernel/kernel.h"

enum {
    ROW_DROPPED = 1, // skipped as bad, or filtered out
    ROW_RESPELT = 2, // has a number whose bytes cannot be copied, such as NA or 1,234.5
};

typedef struct {
    bool found;
    size_t offset; // in the block's text
    Error error;
} Fault;

typedef struct Aside Aside; // see aside.h

// Of one column's values, in dropped rows too.
typedef struct {
    size_t field;
    double sum, largest; // the latter in size
} ColumnTally;

enum { MOST_TALLIES = 4 };

static inline void tally_add(ColumnTally *tally, double value)
{
    if (isnan(value))
        return;
    tally->sum += value;
    if (fabs(value) > tally->largest)
        tally->largest = fabs(value);
}

// One of a table's files. Constant once it is open, and shared by all threads.
typedef struct {
    Dialect dialect;
    const TableOptions *options;
    size_t *field_of;              // for each of the table's columns
    const MissingMarks **marks_of; // likewise
    size_t respelt_columns;        // how many have numbers that cannot be passed on as they stand
} TableFile;

// A thread keeps one block and fills it again and again. Only that thread touches it.
// Its fields are not copied, but bounded by offsets into the text:
//
//     text      1 2 , " a b " \n
//     before  ^       ^             the byte before each field, which is -1 for the first
//     after         ^       ^       the byte after it
typedef struct {
    const TableFile *file;
    char *text; // with TEXT_MARGIN on each side
    size_t size, lines;
    size_t number;     // among the run's blocks, from 0; the same when a recording is played
    size_t first_line; // known only once the block's turn to be merged has come

    // Field f of row r lies between text[before[r * stride + f]] and text[after[r * stride + f]].
    size_t rows, stride;
    const int32_t *before, *after;
    bool verbatim;  // neighbouring fields stand as in our output, one comma apart
    bool delicate;  // some field may need quotes in our output
    uint8_t *flags; // for each row: ROW_DROPPED, ROW_RESPELT
    size_t dropped;

    // For the watches.
    size_t rows_split; // `rows`, before any fault of the job's cut them short
    Aside *asides;
    size_t aside_count, aside_capacity;
    ColumnTally tallies[MOST_TALLIES];
    size_t tally_count;
    bool has_summary_label; // such as Total

    Fault fault; // the earliest that ends the run; `rows` stops short of it
    Fault first_skipped;
    size_t skipped, repeats;
    size_t consumed; // bytes of input, up to the end of the block
    bool unreadable; // the fault is the file's, and has no line
    bool is_pause;   // an empty block, which tells a stage that a live stream has paused

    double *staged; // see block_staged
    size_t staged_capacity, staged_stride;

    // Room that is kept from one filling to the next.
    Buffer storage;
    int32_t *marks;  // -1, then where the scanner found each separator and line break
    int32_t *bounds; // `before` and `after`, where the marks cannot serve as they are
    size_t mark_capacity, bound_capacity, flag_capacity;
    RecordParser parser;
    NumberStyle *styles; // what each column has needed so far
    size_t style_count;
} Block;

// Finds the fields of block->text, which ends with a line end.
void block_split(Block *block);
void block_split_with_libcsv(Block *block); // the reference, which the scanner is tested against
void block_free(Block *block);

static inline Text block_field_at(const Block *block, size_t index)
{
    return text_between(block->text + block->before[index] + 1, block->text + block->after[index]);
}

static inline Text block_field(const Block *block, size_t row, size_t column)
{
    return block_field_at(block, row * block->stride + block->file->field_of[column]);
}

// A run of neighbouring fields in every row. A loop that writes memory takes its own copy of this,
// since the compiler must else suppose that each write has changed the block.
typedef struct {
    const char *text;
    const int32_t *before, *after;
    size_t stride;
} FieldStrip;

static inline FieldStrip block_strip(const Block *block, size_t first_field, size_t last_field)
{
    return (FieldStrip){block->text, block->before + first_field, block->after + last_field,
                        block->stride};
}

static inline FieldStrip block_column_strip(const Block *block, size_t column)
{
    size_t field = block->file->field_of[column];
    return block_strip(block, field, field);
}

static inline Text strip_text(FieldStrip strip, size_t row)
{
    return text_between(strip.text + strip.before[row * strip.stride] + 1,
                        strip.text + strip.after[row * strip.stride]);
}

// Some rows of one field, for the kernel that reads numbers.
static inline FieldRun block_field_run(const Block *block, size_t field, size_t first_row,
                                       size_t count, NumberStyle style)
{
    size_t start = first_row * block->stride + field;
    return (FieldRun){block->text,
                      block->before + start,
                      block->after + start,
                      block->stride,
                      count,
                      block->file->dialect.point,
                      style};
}

// Whether no row is dropped or respelt.
static inline bool block_is_plain(const Block *block)
{
    // No row is flagged if the first is not, and each is as the next.
    return block->rows && !block->flags[0] &&
           memcmp(block->flags, block->flags + 1, block->rows - 1) == 0;
}

// The table's column, as this block's file has it.
static inline const Column *block_column(const Block *block, size_t column)
{
    return &block->file->dialect.columns[block->file->field_of[column]];
}

// The field, or nothing if it is a missing mark.
static inline Text block_label(const Block *block, size_t row, size_t column)
{
    Text field = block_field(block, row, column);
    if (is_missing(block->file->marks_of[column], field, block->file->dialect.point))
        field.length = 0;
    return field;
}

static inline bool block_keeps(const Block *block, size_t row)
{
    return !(block->flags[row] & ROW_DROPPED);
}

// The rows, and the one at fault if there is such a one.
static inline size_t block_rows_to_fault(const Block *block)
{
    return block->rows < block->rows_split ? block->rows + 1 : block->rows;
}

static inline void block_drop(Block *block, size_t row)
{
    if (block_keeps(block, row))
        block->dropped++;
    block->flags[row] |= ROW_DROPPED;
}

// The room that an array with a number for each row needs.
static inline size_t block_padded_rows(const Block *block)
{
    return round_up(block->rows, ROW_GROUP);
}

// Makes NaN of the dropped rows in such an array.
void block_blank_dropped_rows(const Block *block, double *values);

// Arrays of a number for each row, which a stage (stage.h) leaves for the job.
void block_make_staged(Block *block, size_t count);

static inline double *block_staged(const Block *block, size_t number)
{
    return block->staged + number * block->staged_stride;
}

size_t block_row_offset(const Block *block, size_t row);
size_t block_line_at(const Block *block, size_t offset);
size_t block_row_line(const Block *block, size_t row);

// Ends the run at this row, unless an earlier one does.
PRINTF_LIKE(3) void block_refuse(Block *block, size_t row, const char *format, ...);

// The same, but under --bad-rows skip the row is counted and dropped instead.
PRINTF_LIKE(3) void block_reject(Block *block, size_t row, const char *format, ...);

// For a record that is not among the rows. False if it ends the run.
bool block_reject_record(Block *block, size_t offset, const Error *error);
void block_fail_at(Block *block, size_t offset, const Error *error);
