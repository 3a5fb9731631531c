// The limit of a likelihood that has no maximum. As some coefficients grow without bound, the rows
// that they separate come to tell nothing, and other terms settle at the fit of the other rows.
#pragma once

#include "fit/level_tally.h"
#include "solve/newton.h"

// Zeroed, it is empty.
typedef struct {
    // By column: whether its term is one that the other rows determine. A factor is determined
    // whole or not at all, so that the order and the names of its levels cannot matter.
    // These are the terms that are then held: NewtonJob's `fixed`, and HeldTerms' `is_held`.
    bool *determined;

    Fit fit;            // has the estimates and errors of those; zeroed if there are none
    double unit_weight; // of its rows
} Limit;

// `whole` has the statuses of the whole problem, and `tally` is of all its rows. Free the limit
// even if this fails.
bool limit_find(Limit *limit, const Problem *problem, const Fit *whole, const LevelTally *tally,
                Error *error);
void limit_free(Limit *limit);

static inline bool level_is_pure(const LevelTally *tally, size_t column)
{
    return level_tally_frequency(tally, column) > 0 &&
           level_tally_variety(tally, column) < level_tally_outcome_count(tally);
}
