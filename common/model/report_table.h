// The coefficients in a report.
#pragma once

#include "model/report_page.h"

void report_put_table(Page *page, const Model *model);

// A row's test, with an interval of that level.
Inference model_inference_at(const Model *model, size_t row, double level);

// How many digits to show of exp(estimate).
int digits_of_ratio(double estimate);

void grid_add_p_value(Grid *grid, double p, int digits);
