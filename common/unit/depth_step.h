// The depth from one row of a log to the next. A window counts rows, so it means the same in two
// logs only if their steps agree.
#pragma once

#include <math.h>

#include "base/error.h"

typedef struct {
    double size;    // negative where the log runs upwards; 0 where it is not known
    bool in_metres; // else in a unit that nobody has stated
} DepthStep;

// The usual step is found from so many of a log's first steps, and compared with another's only if
// there are at least so few.
enum { STEPS_SAMPLED = 100, FEWEST_STEPS = 10 };

// Of from 1 to STEPS_SAMPLED steps, none of which is 0.
DepthStep depth_step_usual(const double *steps, size_t count, bool in_metres);

// A step against the log's direction, or one that leaves out two rows or more. A single row is
// never taken to be lacking, since depths with few decimals may be twice as far apart as usual.
static inline bool depth_step_is_break(double step, DepthStep usual)
{
    const double least_break = 2.5 * (1 - 1e-6); // less the rounding of decimals
    return step * usual.size < 0 || fabs(step) >= least_break * fabs(usual.size);
}

// So many show rows that were shuffled, or drawn at random.
static inline bool are_too_many_breaks(size_t breaks, size_t steps)
{
    return 4 * breaks > steps;
}

bool depth_steps_are_ordered(const double *steps, size_t count, DepthStep usual);

// As "0.152 m". The caller frees it.
char *depth_step_spelling(DepthStep step);
DepthStep depth_step_read(Text spelling);

// Whether both are known, and differ by more than rounding.
bool depth_steps_differ(DepthStep a, DepthStep b);

// Refuses opposite directions, and one step twice the other. `whose` is such as "the model".
bool depth_step_check(DepthStep own, DepthStep other, const char *whose, Error *error);
