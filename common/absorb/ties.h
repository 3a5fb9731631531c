// A tie is a way of changing the absorbed levels that changes no row. Each costs the levels one of
// their rank. components.h finds those between two categories; among three or more there may be
// others, such as age = period - cohort, and this counts them all.
#pragma once

#include "absorb/system.h"
#include "base/error.h"

enum { MOST_COUNTED_TIES = 500 };

typedef struct {
    size_t count;    // exact, unless it reaches MOST_COUNTED_TIES or the levels are very many
    double *mixture; // by place: a random one. The caller frees it
} Ties;

bool ties_find(Ties *ties, const LevelSystem *system, Error *error);
