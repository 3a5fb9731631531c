// Writes a survey: a row for each column, or the matrix of correlations. Each takes over a
// sheet that has just been opened.
#pragma once

#include "cli/sheet.h"
#include "survey.h"

bool report_columns(const Survey *survey, Sheet sheet, Error *error);

// What would distort them is said in notes.
bool report_correlations(const Survey *survey, Sheet sheet, Error *error);
