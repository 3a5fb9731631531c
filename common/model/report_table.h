// The coefficients in a report.
#pragma once

#include "base/grid.h"
#include "model/model.h"

// It is passed only where the names are too long for it.
enum { REPORT_WIDTH = 80 };

void report_put_table(Buffer *out, const Model *model);

void grid_add_p_value(Grid *grid, double p, int digits);
