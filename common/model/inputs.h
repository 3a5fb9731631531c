// A model's terms, replayed on a table: from a block's text to the rows that the model predicts.
#pragma once

#include "base/context.h"
#include "model/model.h"
#include "model/ranges.h"
#include "term/frame.h"

// A column of numbers that the model needs.
typedef struct {
    const DesignColumn *column;
    Operand operand;
    RangeWatch watch;
    size_t watched; // the step that the watch sees
} NumberInput;

// A category of the model; or one that --one-hot wrote out, whose labels are only checked.
typedef struct {
    char *name;
    Operand operand;
    const DesignColumn *category; // NULL for the latter
    Term *one_hot;                // NULL for the former
    Names one_hot_levels;
    bool is_product;
} LabelInput;

// What a level that the model has not seen does. By default it is an error, except in a row such as
// the fit left out, since the training table itself may have levels that stand only there.
typedef enum { UNSEEN_FAIL_IF_COMPLETE, UNSEEN_FAIL, UNSEEN_MISSING } UnseenRule;

// A column of the table that predictions do not need, but that a fitted row must have.
typedef struct {
    size_t column;
    bool must_be_positive;
} TrainingColumn;

typedef struct {
    Strings definitions;
    int unseen; // an UnseenRule
    TableOptions table;
} InputSettings;

typedef struct {
    const Model *model;
    const Context *context;
    TableOptions options;
    Table table;
    Program program;
    UnseenRule unseen_rule;
    NumberInput *numbers;
    LabelInput *labels;
    TrainingColumn *training_columns;
    size_t number_count, label_count, training_column_count;
    size_t unseen;
    char *first_unseen; // told in words
} Inputs;

// One thread's. Zeroed, it is ready.
typedef struct {
    Frame frame;
    Rows rows;
    LabelCache *caches; // for each label input
    size_t cache_count, unseen;
    size_t first_unseen_row, first_unseen_input;
    int32_t *one_hot_codes;
    size_t code_capacity;
    Buffer memory, scratch;
} InputBlock;

// Opens the table as the model's own was read, and gives the program its definitions. The inputs
// must not be moved afterwards. Free them even if this fails.
bool inputs_open(Inputs *inputs, const Model *model, const InputSettings *settings, Strings paths,
                 const Context *context, Error *error);
bool inputs_bind(Inputs *inputs, bool with_weight, Error *error);
void inputs_free(Inputs *inputs);

typedef bool Binder(Program *program, Term *term, Operand *operand, Error *error);

// Binds any of the design's terms.
bool inputs_bind_term(Inputs *inputs, const Term *term, Binder *binder, Operand *operand,
                      Error *error);

// Binds the model's weight, count or trials; to NO_OPERAND unless both it and the table have that.
bool inputs_bind_role(Inputs *inputs, Tag role, Operand *operand, Error *error);

static inline double value_or_one(const Frame *frame, Operand operand, size_t row)
{
    return is_bound(operand) ? frame_values(frame, operand.step)[row] : 1;
}

// The level of the operand's label that has this number in the cache; or NO_LEVEL.
int32_t level_of_cached(LabelCache *cache, int32_t written, const Names *levels, const Block *block,
                        Operand operand, Buffer *scratch);

// The watch on a term that the model has a range for; and no value in that range is a null.
// The conversion is from the model's unit to the operand's.
RangeWatch inputs_watch(Inputs *inputs, const DesignColumn *column, Operand operand,
                        Conversion conversion);

void inputs_read(const Inputs *inputs, InputBlock *own, Block *block); // in parallel
bool inputs_merge(Inputs *inputs, const InputBlock *own, const Block *block,
                  Error *error); // in order
bool inputs_finish(const Inputs *inputs, Error *error);
void inputs_note_unseen(const Inputs *inputs);
void input_block_free(InputBlock *own);
