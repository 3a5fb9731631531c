// Rows are separated if some direction costs no row anything. The likelihood then has no maximum
// (Albert and Anderson, 1984), and Newton's steps come to point that way. On finding such a
// direction, these set newton->unbounded. They do nothing under a prior.
#pragma once

#include "solve/newton.h"

// After a step has been tried. False only if a pass fails.
bool separation_examine_step(Newton *newton, Error *error);

// Before the next step is taken.
bool separation_shows_as_drift(Newton *newton);

// Whether the run has gone on for longer than one that converges usually does.
bool separation_may_be_drifting(const Newton *newton);

bool fail_as_separated(const Problem *problem, Error *error);
