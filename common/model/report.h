// A model as a person reads it.
#pragma once

#include "model/model.h"

void report_put(Buffer *out, const Model *model);

// What was done about separated classes, as a clause.
const char *separation_remedy(FitKind kind);
