// The guard against a column in another unit than the model's: one that lies wholly and far outside
// the training range. A single value that is near ends the watch.
#pragma once

#include "csv/block.h"

typedef enum {
    RANGE_OF_COLUMN,
    RANGE_OF_FUNCTION,
    RANGE_OF_POWER, // or of a product, which leaves its range fast, and so is allowed further
} RangeKind;

// Zeroed, it watches nothing.
typedef struct {
    const char *name; // NULL once there is nothing to judge
    Extent range;
    RangeKind kind;
    size_t fewest_far; // values that it takes to judge by

    size_t values; // other than 0, which is the same in every unit
    bool all_far, all_very_far, all_tiny, all_fractions;
    double first;
    const char *file;
    size_t line;
} RangeWatch;

RangeWatch range_watch(const char *name, Extent range, RangeKind kind);

// For a term that is clipped, where a few far values are what the model expects.
void range_watch_allow_spikes(RangeWatch *watch);

// For a column that the model has in percent and the table in no unit. Its training range may well
// reach down to 0, and so hold the fractions.
void range_watch_expect_percent(RangeWatch *watch);

// In input order. It may refuse at once, so that a live stream is judged too.
bool range_watch_add(RangeWatch *watch, const double *values, const Block *block, Error *error);
bool range_watch_finish(const RangeWatch *watch, Error *error);
