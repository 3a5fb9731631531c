// Refuses a group whose dates run from the newest to the oldest, where a window that is meant to
// look back would read the future. Only a table with one column of dates is judged.
#pragma once

#include "base/names.h"
#include "csv/block.h"

typedef struct DateTrend DateTrend;

// Zeroed, it is off.
typedef struct {
    const Names *groups; // set to turn it on
    const TableFile *file;
    size_t field; // that file's only one of dates; or NOT_FOUND
    DateTrend *trends;
    size_t count;
} DateWatch;

// In order, for each run of a block's rows that are of one group.
void date_watch_add(DateWatch *watch, Block *block, size_t group, size_t first, size_t end);

bool date_watch_finish(const DateWatch *watch, Error *error);
void date_watch_free(DateWatch *watch);
