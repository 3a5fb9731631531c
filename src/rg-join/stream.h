// Passes the rows on as they come, each with the cells of its match.
#pragma once

#include "cli/output.h"
#include "match.h"
#include "other.h"

// Refuses a name that both tables have. The other need not be loaded yet.
bool check_names(const Side *side, const Side *other, Error *error);

bool stream_join(Side *side, const Other *other, MatchRule rule, Output *output, Error *error);
