// Records dealt by their hashes into a temporary file. Equal records fall into one share, so
// different ones can be counted a share at a time, where all together would not fit in memory.
#pragma once

#include <stdint.h>

#include "base/spool.h"

enum { SHARE_COUNT = 64 };

typedef struct {
    size_t *chunks, chunk_count; // of the spool, each with whole records
    Buffer waiting;
} Share;

typedef struct {
    Spool spool;
    Share items[SHARE_COUNT];
} Shares;

void shares_init(Shares *shares);
bool shares_add(Shares *shares, uint64_t hash, Text record, Error *error);

// After the last record, and before any chunk is read.
bool shares_finish(Shares *shares, Error *error);
void shares_free(Shares *shares);
