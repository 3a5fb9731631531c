// Categories as 0/1 columns. The header needs every level, so the rows wait in a spool, as text
// with a hole wherever a category's cells will go.
#pragma once

#include "base/spool.h"
#include "cli/output.h"
#include "plan/plan.h"
#include "term/frame.h"
#include "term/label_column.h"

typedef struct {
    uint32_t start, end; // the cell's text in the block's output, with its comma
} Hole;

// One thread's share: holes row by row, and labels for each of the plan's columns.
typedef struct {
    Hole *holes;
    size_t hole_count, hole_capacity;
    LabelColumn *labels;
    size_t width;
    Buffer chunk;
} OneHotBlock;

// The levels of a category that get a column, in order.
typedef struct {
    size_t *levels;
    size_t count;
} LevelColumns;

typedef struct {
    const Plan *plan;
    Names *levels; // for each of the plan's columns
    Spool spool;
    LevelColumns *written; // for each of the plan's columns, once all the levels are known
} OneHot;

static inline bool is_expanded(const OutColumn *column)
{
    return column->kind == OUT_CATEGORY || column->kind == OUT_SLOPES;
}

void one_hot_init(OneHot *one_hot, const Plan *plan, size_t memory);
void one_hot_start_block(OneHotBlock *own, const Plan *plan, const Frame *frame,
                         const Block *block);
bool one_hot_keep_block(OneHot *one_hot, OneHotBlock *own, const Block *block, Text rows,
                        Error *error);

// Chooses the levels that get no column, and records them, so that a model can tell them from
// levels that it has not seen.
bool one_hot_settle(OneHot *one_hot, Recipe *recipe, Error *error);
bool one_hot_write(const OneHot *one_hot, Output *output, Error *error);
void one_hot_block_free(OneHotBlock *own);
void one_hot_free(OneHot *one_hot);
