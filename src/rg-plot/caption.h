// What a picture of a fit says of it in words.
#pragma once

#include "line.h"

// Whether the predictions lie on a straight line along x.
bool line_is_straight(const Line *line);

// Such as "log10(PERM) = 0.174 PHI - 1.56, R² = 0.71, n = 557", which the caller frees; NULL after
// a fault. There is an equation only if the predictions along x, `line`, are straight on some usual
// scales; it may be NULL. The rows are those of a level of `group`, unless that is NO_VARIABLE.
char *fit_caption(const Points *points, const Line *line, size_t x, size_t group, size_t level,
                  Error *error);
