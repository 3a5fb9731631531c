// Passes the rows on as they come, each with the cells of its match.
#pragma once

#include "cli/output.h"
#include "match.h"
#include "other.h"

bool stream_join(Side *side, const Other *other, MatchRule rule, Output *output, Error *error);
