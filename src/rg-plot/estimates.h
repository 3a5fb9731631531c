// The rows of a model's table, or of a table of ratios, margins or fits by group.
#pragma once

#include "kinds.h"

// Each of `panel`, `row` and `series` is a number among the names below.
typedef struct {
    size_t panel, row, series;
    double value, low, high;
} Estimate;

// Fits by group have a panel for each term, and a row for each group. Anything else has one panel,
// with a row for each term. A series is a file or a class.
typedef struct {
    Estimate *items;
    size_t count;
    Names panels, rows, series;
    bool are_ratios;
    const char *ratio_name; // if they are a model's, and are the logarithms of such ratios
} Estimates;

enum { MOST_ESTIMATE_ROWS = 100, MOST_PANELS = 8 };

// Free them even if this fails.
bool estimates_read(Estimates *estimates, const Request *request, Error *error);
void estimates_free(Estimates *estimates);
