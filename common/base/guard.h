// Refusals that are only judgements of plausibility. Each has a name, by which --trust turns it
// off, and which its message gives.
#pragma once

#include <stdint.h>

typedef enum {
    GUARD_NULL,       // a value that looks like an undeclared null
    GUARD_CODE,       // NA among codes of its own kind
    GUARD_TOTAL,      // a row that sums the others
    GUARD_TABLE,      // a second table below the first
    GUARD_QUOTE,      // a quote that swallows rows
    GUARD_LABEL,      // a typed label that no row has
    GUARD_IDENTIFIER, // a default predictor with a level for nearly every row
    GUARD_SPARSE,     // a default predictor that costs most of the rows
    GUARD_CLASSES,    // a class target that looks continuous
    GUARD_RANGE,      // a table far outside a model's range
    GUARD_UNITS,      // units that cannot be reconciled
    GUARD_SHARD,      // two unnamed shards with the same sums
    GUARD_WINDOW,     // a window that would run from one well into the next
    GUARD_TRAINING,   // rows given to --influence that the model was not fitted to
    GUARD_COUNT,
} Guard;

extern const char *const guard_names[GUARD_COUNT];

// Has the bit 1 << guard for each of its guards.
typedef uint32_t GuardSet;
