// A model as a person reads it.
#pragma once

#include "model/model.h"

#define USUAL_LEVEL 0.95

typedef struct {
    double level; // of the intervals
    bool markdown;
    const char *title; // that tells it from other reports; or NULL
} ReportStyle;

void report_put(Buffer *out, const Model *model);
void report_put_styled(Buffer *out, const Model *model, ReportStyle style);

// Of --level. NaN, which stands for none, passes.
bool check_level(double level, Error *error);

// As a clause; or NULL if the model has errors.
const char *reason_for_no_errors(const Model *model);

// What was done about separated classes, as a clause.
const char *separation_remedy(FitKind kind);
