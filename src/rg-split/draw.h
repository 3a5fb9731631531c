// Which units go to the test part. A unit is a row, or a group of rows.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/random.h"

typedef struct {
    size_t left;   // units not yet drawn for
    size_t wanted; // of those, by the test part
} Stratum;

typedef struct {
    Random random;
    Stratum *strata;
} Draw;

// `sizes` has the units of each stratum, two or more in all. `order` lists the strata in an order
// that the order of the rows does not change. The caller frees `strata`.
Draw draw_start(const size_t *sizes, const size_t *order, size_t stratum_count, double share,
                uint64_t seed);

// Whether the stratum's next unit is tested. This is selection sampling: every set of the wanted
// size is as likely as any other.
static inline bool draw_next(Draw *draw, size_t number)
{
    Stratum *stratum = &draw->strata[number];
    bool tested = random_below(&draw->random, stratum->left) < stratum->wanted;
    stratum->left--;
    if (tested)
        stratum->wanted--;
    return tested;
}
