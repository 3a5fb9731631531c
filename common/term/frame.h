// A program's values on one block. Each thread has a frame of its own; zeroed, it is ready.
#pragma once

#include "number/number.h"
#include "term/label_cache.h"
#include "term/program.h"

// What a step that gives labels has to keep from block to block.
typedef struct {
    LabelValues values;
    LabelCache cache; // for reading them
    Names cells;      // in step with the labels: each as a field of a table
    size_t longest_cell;
} StepLabels;

typedef struct {
    NumberColumn *column; // for a step that reads one as numbers
    StepLabels *labels;   // for one that gives labels
    NullWatch nulls;
    size_t tally;
} StepResult;

typedef struct {
    double *values; // an array for each step, `stride` apart
    size_t stride, filter_false, filter_missing;
    NumberColumn *columns;
    StepResult *results;
    size_t step_count;
    Buffer storage, scratch;
} Frame;

void frame_run(Frame *frame, const Program *program, Block *block);
void frame_merge(const Frame *frame, Program *program, const Block *block); // in input order
void frame_free(Frame *frame);

// For input that may never reach program_finish. Call it just before frame_merge.
bool frame_judge_nulls(const Frame *frame, const Program *program, const Block *block,
                       Error *error);

// Only the steps that windows need, and that need no window themselves. No row is filtered out.
void frame_run_before_windows(Frame *frame, const Program *program, Block *block);

// A step that calls a function of numbers. Returns how often that is undefined.
size_t run_call(const Step *step, const double *const *arguments, double *out, size_t rows);

// NaN where missing.
static inline double *frame_values(const Frame *frame, size_t step)
{
    return frame->values + step * frame->stride;
}

// Empty where missing. A number is written into `room`.
static inline Text frame_label(const Frame *frame, const Block *block, Operand operand, size_t row,
                               NumberString *room)
{
    if (operand.step == NOT_FOUND)
        return block_label(block, row, operand.column);
    const StepLabels *labels = frame->results[operand.step].labels;
    if (!labels)
        return text_between(room->string,
                            number_write(room->string, frame_values(frame, operand.step)[row]));
    int32_t code = labels->values.codes[row];
    return code == NO_LEVEL ? text_of("") : names_text(&labels->values.labels, (size_t)code);
}

// Whether its labels are to be told apart as text. Those that a step gives are normalised already.
static inline bool holds_codes(const Block *block, Operand operand)
{
    return operand.step != NOT_FOUND || block_column(block, operand.column)->has_codes;
}

// The decimal mark of its labels. Those that we have computed have a point.
static inline char point_of(const Block *block, Operand operand)
{
    if (operand.step == NOT_FOUND)
        return block->file->dialect.point;
    return '.';
}

// Each row's label as its number in the cache; NO_LEVEL where it is missing or the row dropped.
void frame_cache_labels(const Frame *frame, const Block *block, Operand operand, LabelCache *cache,
                        int32_t *codes);

// Writes the operand's value as a field: a plain column's own bytes, where they will do.
char *frame_put_value(char *out, const Frame *frame, const Block *block, Operand operand,
                      size_t row);

// The room that that needs in each row, besides the column's own in block_room.
size_t frame_value_room(const Frame *frame, Operand operand);
