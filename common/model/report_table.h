// The coefficients in a report.
#pragma once

#include "model/design_asked.h"
#include "model/report_page.h"

void report_put_table(Page *page, const Model *model);

// A model's terms as its user wrote them; empty if they cannot be had. The caller frees them.
AskedTerms terms_for_people(const Model *model);

// As coefficient_name, with impute(x) and winsor(x) in place of what they learnt. The caller frees
// it.
char *name_for_people(const Model *model, const AskedTerms *asked, const Coefficient *coefficient);

// A row's test, with an interval of that level.
Inference model_inference_at(const Model *model, size_t row, double level);

// How many digits to show of exp(estimate).
int digits_of_ratio(double estimate);

void grid_add_p_value(Grid *grid, double p, int digits);
