// The design's columns and its recipe, worked out from the options and the table.
#pragma once

#include "plan/plan.h"
#include "request.h"

// Free the plan even if this fails.
bool plan_make(Plan *plan, Table *table, const DesignSettings *settings, Error *error);
