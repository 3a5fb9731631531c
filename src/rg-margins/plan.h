// The averages that rg-margins takes over the rows, and the steps that each needs.
#pragma once

#include "variables.h"

// What stands in a slot, in place of the row's own value.
typedef struct {
    const DesignColumn *source;
    size_t part;
    Operand operand; // for a category it may be unbound, and every row then has `level`
    int32_t level;
} Change;

// The average prediction with a variable set to one value; or the average slope, for which the
// changes are derivatives, and those of the other slots are 0.
typedef struct {
    char *name; // NULL for a reference, which has no row
    bool is_slope;
    size_t reference; // the average that is taken off this one; or NOT_FOUND
    Change *changes;
    size_t change_count;
} Average;

typedef struct {
    Average *averages;
    size_t count;
    Operand frequency, trials; // NO_OPERAND unless both the model and the table have them
    size_t first_step;         // of the program's, that only the averages need
} Plan;

// Each of `at` is COLUMN=VALUE,...; with none, the plan has every slope and difference. The inputs
// must be bound. Free it even if this fails.
bool margins_plan_make(Plan *plan, Inputs *inputs, Strings at, Error *error);
void margins_plan_free(Plan *plan);
