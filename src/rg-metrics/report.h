// What rg-metrics writes: the scores, a confusion matrix or a curve.
#pragma once

#include "cli/sheet.h"
#include "score/metrics.h"

enum { CONFUSION_COUNTS = 1, CONFUSION_ROWS, CONFUSION_COLUMNS };

typedef struct {
    ScoreSettings score;
    const char *pick;
    Strings metrics, requirements;
    int confusion, curve;
    bool compare, markdown;
} Settings;

// A column of scores under each heading.
bool report_scores(const Metrics *columns, Strings headings, const Settings *settings,
                   Output *output, Error *error);

bool report_confusion_or_curve(Tally *tally, const Settings *settings, Output *output,
                               Error *error);
