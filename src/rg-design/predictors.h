// From a predictor to the design's columns: powers, splines, pairs, and products with categories.
#pragma once

#include "plan.h"

// The predictors have learnt their constants. With `one_hot` every column is written out as
// numbers.
bool plan_add_predictors(Plan *plan, const Request *request, bool one_hot, Error *error);
