// What rg-cv needs for each fold to learn again: the terms as they were asked for, in the recipe,
// and the values that they are made from, in columns. See train/refit.h.
#pragma once

#include "plan/plan.h"
#include "request.h"

// Copies of terms from before they learnt. It is empty if none has anything to learn.
typedef struct {
    RoleTerm *terms; // every predictor, and any role that learns; TAG_TRUTH marks the target
    size_t count;
    bool writes_out_definitions; // since one of them learns
} Unlearnt;

bool unlearnt_copy(Unlearnt *unlearnt, const Request *request, const Program *program,
                   Error *error);
void unlearnt_free(Unlearnt *unlearnt);

// After the predictors. Adds only the columns that those lack, and with `one_hot` none.
bool plan_add_sources(Plan *plan, const Unlearnt *unlearnt, bool one_hot, Error *error);
