// A finite fit where levels are what separates the rows. rg-logfit(1) states the method.
#pragma once

#include "fit/level_tally.h"
#include "solve/newton.h"

// By column: the levels that lack some outcome; or NULL if none does. The caller frees them.
bool *find_pure_levels(const LevelTally *tally);

// `newton` is open on the whole problem, and is left at the fit. fit->separating must be set.
// Where numeric columns are the cause, this fails for REASON_SEPARATED, and names those instead.
bool pure_levels_fit(Newton *newton, const LevelTally *tally, double null_loss, Fit *fit,
                     Error *error);
