// What rg-metrics writes: the scores, a confusion matrix or a curve.
#pragma once

#include "cli/output.h"
#include "score/metrics.h"

enum { CONFUSION_COUNTS = 1, CONFUSION_ROWS, CONFUSION_COLUMNS };

typedef struct {
    ScoreSettings score;
    const char *metric, *pick;
    Strings requirements;
    int confusion, curve;
} Settings;

// `metrics` need have been computed only if it is they that are to be written.
bool report_write(Tally *tally, const Metrics *metrics, const Settings *settings, Output *output,
                  Error *error);
