// A model's terms, replayed on a table: from a block's text to the rows that the model scores.
#pragma once

#include "model/model.h"
#include "term/frame.h"

typedef struct {
    const Model *model;
    Program program;
    Operand *operands; // by part; unused where the step and the column are both NOT_FOUND
    bool *unit_judged; // likewise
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
void input_block_free(InputBlock *own);
