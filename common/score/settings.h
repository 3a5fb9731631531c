// What to score, for rg-metrics and rg-plot.
#pragma once

#include "table/table.h"

typedef struct {
    const Context *context;
    const char *truth, *pred, *prob, *positive, *by;
    const char *count, *weight, *trials;
    double threshold; // NaN unless given
    bool labels;
    size_t memory;
    TableOptions table;
    bool wants_classes;     // what is asked makes no sense of a regression
    bool wants_ranking;     // likewise, and it treats a numeric prediction as a score
    bool wants_class_areas; // of more than two classes, which costs a sort of every probability
    bool wants_rows;        // the rows are to be drawn, not scored
} ScoreSettings;

#define DEFAULT_SCORE_SETTINGS ((ScoreSettings){.threshold = NAN, .table = DEFAULT_TABLE_OPTIONS})
