// What a row's fold depends on, for every row of a table. The predictors are no part of that, so
// two designs of one table get the same folds.
#pragma once

#include "base/names.h"
#include "base/spool.h"

typedef struct __attribute__((packed)) {
    double count;
    int32_t group;  // or -1
    int32_t label;  // its class, or its time; or -1
    bool is_dealt;  // it has a target, and weighs more than 0
    bool is_fitted; // and it has every predictor too
} RosterEntry;

typedef struct {
    const RosterEntry *entries; // NULL if they could not be read
    size_t count;
} RosterChunk;

// A roster is a spool of entries, with a chunk for each chunk of the rows.
static inline RosterChunk roster_chunk(const Spool *roster, size_t chunk, Buffer *scratch,
                                       Error *error)
{
    const RosterEntry *entries = spool_get(roster, chunk, scratch, error);
    return (RosterChunk){entries, entries ? roster->chunks[chunk].size / sizeof *entries : 0};
}
