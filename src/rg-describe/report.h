// Writes a survey: a row for each column, or the matrix of correlations.
#pragma once

#include "cli/output.h"
#include "survey.h"

bool report_columns(const Survey *survey, Output *output, Error *error);

// What would distort them is said in notes.
bool report_correlations(const Survey *survey, Output *output, Error *error);
