// A model's terms, replayed on a table: from a block's text to the rows that the model scores.
#pragma once

#include "model/model.h"
#include "term/frame.h"

// Looks at a term's first values, wherever in the table they come.
typedef struct {
    const char *name; // NULL once there is nothing to judge
    Extent range;
    size_t far; // how many values have come, all of them far out
    double first;
    const char *file;
    size_t line;
} UnitCheck;

bool unit_check_rows(UnitCheck *check, const double *x, const Block *block, Error *error);
bool unit_check_end(const UnitCheck *check, Error *error);

typedef struct {
    const Model *model;
    Program program;
    Operand *operands; // by part; unused where the step and the column are both NOT_FOUND
    UnitCheck *units;  // likewise
    bool unseen_is_missing;
    size_t unseen;
} Inputs;

typedef struct {
    Frame frame;
    Rows rows;
    LabelCache *caches;
    size_t cache_count, unseen;
    Buffer memory, scratch;
} InputBlock;

// The program must have its definitions already.
bool inputs_bind(Inputs *inputs, bool with_weight, Error *error);
void inputs_free(Inputs *inputs);

void inputs_read(const Inputs *inputs, InputBlock *own, Block *block);
bool inputs_merge(Inputs *inputs, const InputBlock *own, const Block *block, Error *error);
bool inputs_finish(const Inputs *inputs, Error *error);
void input_block_free(InputBlock *own);
