// Estimates and their tests, as the cells of a sheet.
#pragma once

#include "cli/sheet.h"
#include "model/model.h"

#define ESTIMATE_COLUMNS "estimate,std_error,statistic,p_value,ci_low,ci_high"

// Adds those six cells. Without a standard error, the last five are empty.
void sheet_add_estimate(Sheet *sheet, double estimate, double standard_error, double degrees,
                        double level);
void sheet_add_p_value(Sheet *sheet, PValue p);
