// A program's values on one block. Each thread has a frame of its own; zeroed, it is ready.
#pragma once

#include "number/number.h"
#include "term/levels.h"
#include "term/program.h"

typedef struct {
    NumberColumn *column; // for a step that reads one
    NullWatch lows;
    size_t tally;
} StepResult;

typedef struct {
    double *values;
    size_t stride, filter_false, filter_missing;
    NumberColumn *columns;
    StepResult *results;
    Buffer storage, scratch;
} Frame;

void frame_run(Frame *frame, const Program *program, Block *block);
void frame_merge(const Frame *frame, Program *program, const Block *block); // in input order
void frame_free(Frame *frame);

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
    return text_between(room->string,
                        number_write(room->string, frame_values(frame, operand.step)[row]));
}

// Each row's label as its number in the cache; NO_LEVEL where it is missing or the row dropped.
void frame_cache_labels(const Frame *frame, const Block *block, Operand operand, LabelCache *cache,
                        int32_t *codes);

// Writes the operand's value: a plain column's own bytes, where they will do. The room needed is
// NUMBER_ROOM beside the row's.
char *frame_put_value(char *out, const Frame *frame, const Block *block, Operand operand,
                      size_t row);
