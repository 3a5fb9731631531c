// The guards on predictors that nobody named: those that cost most of the rows, and categories that
// leave nothing to estimate an error from.
#pragma once

#include "plan/plan.h"
#include "term/frame.h"

// One thread's findings in a block. Zeroed, it is ready.
typedef struct {
    uint64_t *gaps; // for each row, a bit for each of the plan's columns that is missing there
    size_t words, capacity;
    bool any_gap; // else `gaps` is not set
} RowGaps;

typedef struct {
    const Plan *plan;
    size_t default_count;
    bool counts_levels;
    size_t complete_rows;
    size_t words;         // in a row's gaps
    size_t *sole_gaps;    // for each of the plan's columns: the rows in which it alone is missing
    Names patterns;       // the different gaps of the rows that have several
    size_t *pattern_rows; // how many rows have each
    Names *levels; // for each of the plan's columns, among the complete rows, while nearly as many
} DefaultsCheck;

void defaults_check_init(DefaultsCheck *check, const Plan *plan);
void defaults_check_free(DefaultsCheck *check);

void row_gaps_find(RowGaps *own, const DefaultsCheck *check, const Frame *frame,
                   const Block *block);
bool defaults_check_add(DefaultsCheck *check, const RowGaps *own, const Frame *frame,
                        const Block *block, Error *error); // in order
bool defaults_check_finish(const DefaultsCheck *check, Error *error);
