// What a model's predictions depend on, in the table's own columns.
#pragma once

#include "model/inputs.h"

// One array of a block's Rows: a dense column, a category's codes, or the offset.
typedef struct {
    const DesignColumn *source;
    size_t part; // of a spline
    Term *term;  // with each definition and conversion of units written out
} Slot;

// A column of the table; or a step in a term, such as GR>75 or month(date), since no slope of its
// columns would show it.
typedef struct {
    Term *term;
    size_t *slots, slot_count; // that have it
    bool has_slope;
    Names levels;     // the reference first; none unless it is a category or a condition
    bool is_closed;   // the model has no other levels
    bool is_absorbed; // its levels are fixed effects
    bool is_condition;
} Variable;

typedef struct {
    const Inputs *inputs;
    Slot *slots;
    Variable *items; // the columns in the model's order, and then the steps
    size_t slot_count, count;
    Names spellings; // of the items
} Variables;

// Once the inputs are bound. Free them even if this fails.
bool variables_find(Variables *variables, const Inputs *inputs, Error *error);
void variables_free(Variables *variables);

// The column of that name, or else what a definition of that name stands for. NULL after a fault.
const Variable *variable_named(Variables *variables, Text name, Error *error);

// As the user would write it: by a definition's name, if it has one. The caller frees it.
Term *variable_name(const Variables *variables, const Variable *variable);
