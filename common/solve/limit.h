// Where levels are pure, the likelihood rises for ever as they go to infinity. But their rows then
// tell nothing, and the other terms come to rest at the fit of the other rows. A shrunk level would
// control for only part of its effect, so those terms are held there while the levels are fitted.
#pragma once

#include "solve/shrink.h"

// Zeroed, it holds nothing.
typedef struct {
    bool *held;      // for each column; NULL if none is
    size_t *columns; // the same, as a list
    size_t count;
    double *start;      // for every column: the held estimates, and levels that suit them
    Fit fit;            // of the rows that tell something
    double unit_weight; // of those rows
} Limit;

typedef bool Fitter(const Problem *problem, Fit *fit, Error *error);

// `fit` is the whole problem's, with its statuses set; other terms that the limit leaves open are
// marked in its `unheld`. Free the limit even if this fails.
bool limit_find(Limit *limit, const Problem *problem, const Shrinkage *shrinkage, Fitter *fitter,
                Fit *fit, Error *error);
void limit_free(Limit *limit);

static inline bool limit_holds(const Limit *limit, size_t column)
{
    return limit->held && limit->held[column];
}
