// Finds a key's match among sorted keys.
#pragma once

#include "base/names.h"

// Numbered as in MATCH_KINDS.
typedef enum { MATCH_NEAREST = 1, MATCH_BEFORE, MATCH_LINEAR, MATCH_EXACT } MatchKind;
#define MATCH_KINDS "nearest|before|linear|exact"

typedef struct {
    MatchKind kind;
    double within;  // infinite without a limit
    bool converted; // some keys have come from another unit, and so are off by a rounding or two
    bool doubts_whole_keys; // they may be identifiers, and nobody has said how to match them
} MatchRule;

typedef struct {
    size_t nearest; // the place of the matching key, or of the nearer of two; else NOT_FOUND
    size_t lower;   // of two
    double share;   // of the way from the lower to the next; 0 where one key matches
    bool is_exact;
} Match;

#define NO_MATCH ((Match){.nearest = NOT_FOUND})

// Among the keys from `first` up to `end`, which are at least one. `hint` is kept from call to
// call, and spares the search where keys come in order.
Match match_key(const MatchRule *rule, const double *keys, size_t first, size_t end, double key,
                size_t *hint);
