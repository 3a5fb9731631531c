// A model as a spreadsheet formula, over the columns of a spreadsheet's table: [@[GR]].
#pragma once

#include "model/model.h"

// One equation's linear predictor, at full precision. False if a spreadsheet lacks one of its
// functions.
bool formula_put(Buffer *out, const Model *model, size_t equation);
