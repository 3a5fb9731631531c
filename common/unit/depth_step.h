// The depth from one row of a log to the next. A window counts rows, so it means the same in two
// logs only if their steps agree.
#pragma once

#include "base/error.h"

typedef struct {
    double size;    // negative where the log runs upwards; 0 where it is not known
    bool in_metres; // else in a unit that nobody has stated
} DepthStep;

// How many depths a step is judged from.
enum { STEP_DEPTHS = 11 };

// Not known unless they are evenly spaced.
DepthStep depth_step_of(const double depths[STEP_DEPTHS], bool in_metres);

// As "0.152 m". The caller frees it.
char *depth_step_spelling(DepthStep step);
DepthStep depth_step_read(Text spelling);

// Whether both are known, and differ by more than rounding.
bool depth_steps_differ(DepthStep a, DepthStep b);

// Refuses opposite directions, and one step twice the other. `whose` is such as "the model".
bool depth_step_check(DepthStep own, DepthStep other, const char *whose, Error *error);
