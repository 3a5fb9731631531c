// The guards on predictors that nobody named: one that costs most of the rows, and categories that
// leave nothing to estimate an error from.
#pragma once

#include "plan.h"
#include "term/frame.h"

// One thread's findings in a block. Zeroed, it is ready.
typedef struct {
    uint32_t *gaps; // for each row: no column's, one column's, or several columns'
    size_t capacity;
    bool any_gap; // else `gaps` is not set
} RowGaps;

typedef struct {
    const Plan *plan;
    size_t default_count;
    bool counts_levels, rows_stand_for_many;
    size_t complete_rows;
    size_t *sole_gaps; // for each of the plan's columns: the rows in which it alone is missing
    Names *levels;     // likewise, among the complete rows, while they are nearly as many
} DefaultsCheck;

void defaults_check_init(DefaultsCheck *check, const Plan *plan);
void defaults_check_free(DefaultsCheck *check);

bool defaults_check_start(const DefaultsCheck *check, Error *error);
void row_gaps_find(RowGaps *own, const DefaultsCheck *check, const Frame *frame,
                   const Block *block);
bool defaults_check_add(DefaultsCheck *check, const RowGaps *own, const Frame *frame,
                        const Block *block, Error *error); // in order
bool defaults_check_finish(const DefaultsCheck *check, Error *error);
