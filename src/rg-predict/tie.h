// --tie: the rows' text is held from the first gap of a group on, until the residuals after it are
// known. It then goes out with the filled values, and their intervals, moved towards them.
#pragma once

#include "cli/output.h"
#include "rows.h"
#include "term/groups.h"

// A row whose filled value is a prediction.
typedef struct {
    size_t row;
    size_t row_start, start, end; // in the text: the row's, and those of the fields that move
    double prediction, low, high;
} GapRow;

// Rows of one group, or of one block.
typedef struct {
    double *residuals; // for each row; NaN where there is none
    double *depths;    // likewise
    size_t count, capacity;
    GapRow *gaps;
    size_t gap_count, gap_capacity;
} Series;

// Threads only read the plan; the rest belongs to the one whose turn it is.
typedef struct {
    const Outputs *outputs; // NULL if there is nothing to tie
    size_t filled;          // among the predictor's columns
    bool has_band;          // the interval, which follows the filled value, moves with it
    size_t fields_after;    // in a row, after those that move
    double quantile;        // of the normal distribution, at the interval's level
    bool has_groups;
    Operand group;
    bool lets_groups_return;

    Groups groups;
    Series series; // the gaps are those not yet written; the residuals go back further
    Buffer held;   // text, of whole rows
    size_t untied; // gap rows that had no residual to go by
} Tie;

// One thread's. Zeroed, it is ready.
typedef struct {
    size_t *row_ends, capacity; // in the block's text
    Series series;
    GroupStarts starts;
} TieBlock;

bool tie_accepts(const Predictor *predictor, Error *error);
bool tie_plan(Tie *tie, const Outputs *outputs, Program *program, Error *error);
void tie_free(Tie *tie);

// In parallel: the room for outputs_put_rows to say where each row ends, and then what it wrote.
size_t *tie_row_ends(TieBlock *own, const Block *block);
void tie_scan(const Tie *tie, TieBlock *own, const Block *block, BlockResults results, Text text);
void tie_block_free(TieBlock *own);

// In order, in place of writing the text.
bool tie_write(Tie *tie, const TieBlock *own, Block *block, Text text, Output *output,
               Error *error);
bool tie_finish(Tie *tie, Output *output, Error *error);
