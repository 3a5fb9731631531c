// The shards that have been met, so that none is counted twice.
#pragma once

#include "train/training.h"

// Zeroed, it is empty.
typedef struct {
    Names names, fingerprints; // a shard without a name is known by its fingerprint
    size_t *fingerprint_of;    // for each name
} ShardList;

// Adds the shards that a partial lists. `fresh` is false for a retry, which is to be passed over.
bool shard_list_admit(ShardList *list, const Document *partial, const Context *context, bool *fresh,
                      Error *error);

// An `expected` of 0 is met by any number.
bool shard_list_check_count(const ShardList *list, size_t expected, Error *error);

// Whether both have the same sums, as often, whatever their names.
bool shard_lists_match(const ShardList *a, const ShardList *b);

void shard_list_free(ShardList *list);

// The "shard" lines of a partial: for those listed, or for one that has just been read.
void shard_list_put(Buffer *out, const ShardList *list);
void shard_put(Buffer *out, const Training *training, const char *name); // `name` may be NULL
