// The named scores of each group. An undefined one is NaN.
#pragma once

#include "score/curves.h"

// A test such as recall>=0.9. Without a comparison, `kind` is TERM_COLUMN.
typedef struct {
    const char *text;
    Text metric;
    TermKind kind;
    double bound;
} Condition;

bool condition_parse(Condition *condition, const char *text);
bool condition_holds(const Condition *condition, double value);

bool pick_parse(Condition *pick, const char *text, Error *error);

typedef struct {
    Names names;
    double *values; // group by group
    size_t count;
} Metrics;

// `pick`, unless NULL, chooses each group's threshold.
bool metrics_compute(Metrics *metrics, Tally *tally, const Condition *pick, Error *error);
void metrics_free(Metrics *metrics);

static inline double metrics_value(const Metrics *metrics, size_t group, size_t metric)
{
    return metrics->values[group * metrics->names.count + metric];
}
