// The named scores of each group. An undefined one is NaN.
#pragma once

#include "score/pairing.h"
#include "score/pick.h"
#include "score/tally.h"

typedef struct {
    Names names;
    Names groups;   // without --by, one that has no name
    double *values; // group by group, each in the order of the names
    size_t count;
    size_t positive; // the score that is the positive class's label, not a number; or NOT_FOUND
    char *positive_label;
    Names unreachable; // scores that lie beyond a double in some group: infinite, or NaN if tiny
} Metrics;

// `pick`, unless NULL, chooses each group's threshold. `differences` has an entry for each group,
// or is NULL. Free the metrics even if this fails.
bool metrics_compute(Metrics *metrics, Tally *tally, const Pick *pick,
                     const LossDifference *differences, Error *error);
void metrics_free(Metrics *metrics);

// A score that the user has named. The fault lists those that there are.
bool metrics_find(const Metrics *metrics, Text name, size_t *metric, Error *error);

static inline double metrics_value(const Metrics *metrics, size_t group, size_t metric)
{
    return metrics->values[group * metrics->names.count + metric];
}
