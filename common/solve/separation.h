// The classes are separated if some direction costs no row anything. The likelihood then has no
// maximum (Albert and Anderson, 1984), and Newton's steps come to point that way.
// On finding one, each function sets newton->separating.
#pragma once

#include "solve/newton.h"

// After a step has been tried. False only if a pass fails.
bool separation_examine_step(Newton *newton, Error *error);

// Before the next step is taken.
bool separation_shows_as_drift(Newton *newton, const double *direction);
