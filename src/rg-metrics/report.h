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

// `metrics` need have been computed only if it is they that are to be written.
bool report_write(Tally *tally, const Metrics *metrics, const Settings *settings, Output *output,
                  Error *error);

// The scores that -m names, in its order, or else all that there are.
bool report_list_metrics(const Settings *settings, const Metrics *metrics, Names *listed,
                         Error *error);

void report_put_score(Sheet *sheet, const Metrics *metrics, size_t group, size_t metric);
void report_note_if_unreachable(const Context *context, const Metrics *metrics, Text name);
