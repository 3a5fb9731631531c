// A shard's sums as text that loses nothing, and the merging of many. See rg-partial(5).
#pragma once

#include "cli/output.h"
#include "fit/pass.h"
#include "train/training.h"

// The shards that have been met, so that none is counted twice.
typedef struct {
    Names names, fingerprints; // a shard without a name is known by its fingerprint
    size_t *fingerprint_of;    // for each name
} Roster;

// Adds the shards that a partial lists. `fresh` is false for a retry, which is to be passed over.
bool roster_admit(Roster *roster, const Document *partial, bool *fresh, Error *error);
bool roster_check_count(const Roster *roster, size_t expected, Error *error);
void roster_put(Buffer *out, const Roster *roster);
void roster_free(Roster *roster);

// Opens a partial, and names its one shard; `name` may be NULL.
void partial_put_opening(Buffer *out, bool linear);
void partial_put_shard(Buffer *out, const Training *training, const char *name);
void partial_put_sums(Buffer *out, const Training *training);
bool partial_write(Buffer *text, Output *output, Error *error); // closes and frees it

// Adds a partial's sums. `columns`, unless NULL, gets a list of where its columns went.
bool partial_merge_sums(Training *total, const Document *partial, size_t **columns, size_t *width,
                        Error *error);

// Calls `take` on each partial in the files.
bool partials_read(Strings paths,
                   bool (*take)(void *context, const Document *partial, Error *error),
                   void *context, Error *error);

// Lines "KEY: i j hi lo j hi lo ..." of what is not 0. `order` lists the rows and columns.
void put_triangle(Buffer *out, const char *key, const Triangle *triangle, const size_t *order,
                  size_t count);
bool add_triangle(Triangle *triangle, const Document *partial, const char *key, const size_t *order,
                  size_t count, Error *error);

void put_wide(Buffer *out, Wide value);
bool take_wide(Text *rest, Wide *total); // adds it
