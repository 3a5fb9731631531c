// A model as a person reads it.
#pragma once

#include "model/model.h"

void report_put(Buffer *out, const Model *model);

// As a clause; or NULL if the model has errors.
const char *reason_for_no_errors(const Model *model);

// What was done about separated classes, as a clause.
const char *separation_remedy(FitKind kind);
