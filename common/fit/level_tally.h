// What each level of the categories holds: its rows, and the weight of each of the family's
// outcomes. Column BIAS_COLUMN has the totals.
#pragma once

#include "fit/pass.h"

// Zeroed, it is empty.
typedef struct {
    const Problem *problem;
    Pass pass;
    double *level_weight; // by column: 0 for the levels whose rows are left out; or NULL
} LevelTally;

// On every `thinning`th chunk. Free the tally even if this fails.
bool level_tally_count(LevelTally *tally, const Problem *problem, size_t thinning, Error *error);
void level_tally_copy(LevelTally *copy, const LevelTally *tally); // of one that leaves out no rows
void level_tally_free(LevelTally *tally);

typedef bool LevelTest(const LevelTally *tally, size_t column);

// Leaves out the rows of the levels that pass the test, and counts again. That may make other
// levels pass, so it goes on until none does.
bool level_tally_leave_out(LevelTally *tally, LevelTest *test, Error *error);

static inline size_t level_tally_outcome_count(const LevelTally *tally)
{
    return tally->pass.equations - 1;
}

static inline double level_tally_outcome(const LevelTally *tally, size_t outcome, size_t column)
{
    return tally->pass.gradient[outcome * tally->pass.width + column].hi;
}

// How many rows the level has, with their counts.
static inline double level_tally_frequency(const LevelTally *tally, size_t column)
{
    return level_tally_outcome(tally, level_tally_outcome_count(tally), column);
}

// How many different outcomes it has.
size_t level_tally_variety(const LevelTally *tally, size_t column);

// Whether each level of the problem has each outcome among the rows counted.
bool level_tally_has_every_outcome(const LevelTally *tally);
