// The guard against a column in another unit than the model's: one that lies wholly and far outside
// the training range. A single value that is near ends the watch.
#pragma once

#include "csv/block.h"

// Zeroed, it watches nothing.
typedef struct {
    const char *name; // NULL once there is nothing to judge
    Extent range;
    bool is_computed; // a power or a product leaves its range fast, and so is allowed further

    size_t values; // other than 0, which is the same in every unit
    bool all_far, all_very_far, all_tiny;
    double first;
    const char *file;
    size_t line;
} RangeWatch;

RangeWatch range_watch(const char *name, Extent range, bool is_computed);

// In input order. It may refuse at once, so that a live stream is judged too.
bool range_watch_add(RangeWatch *watch, const double *values, const Block *block, Error *error);
bool range_watch_finish(const RangeWatch *watch, Error *error);
