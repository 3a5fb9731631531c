// Levels can separate some rows together, with none of them pure: a few of two categories that meet
// only each other, or a thin level with a slope of its own. As they drift, those rows come to tell
// nothing, and the other terms still reach their limit.
#pragma once

#include "fit/problem.h"
#include "sums/cholesky.h"

// The next step of Newton's method.
typedef struct {
    const double *direction;      // by column
    const DoubleDouble *gradient; // by column
    const Cholesky *factor;       // of the Hessian, or of what is left of it beside absorbed levels
    const size_t *columns;        // of each of that matrix's rows; NULL if they are the same
} NextStep;

// The gain falls by a factor of e with each step, so by then it has vanished.
enum { MOST_DRIFTING_STEPS = 45 };

// Whether the columns in problem->wanted are at their limit, though the last step was large.
// If so, unmarks any that only the drifting rows hold.
bool wanted_have_settled(const Problem *problem, const NextStep *step);
