// A shard's sums as a partial fit, and the merging of many. See rg-partial(5).
#pragma once

#include "train/training.h"

// A partial is its opening, its shards (shard_list.h), its sums or a pass (pass_text.h), and its
// end.
void partial_put_opening(Buffer *out, const Training *training);
void partial_put_sums(Buffer *out, const Training *training);
void partial_put_end(Buffer *out);

// Where a partial's columns went among the total's.
typedef struct {
    size_t *columns; // the caller frees them, even on failure
    size_t count;
} ColumnMap;

// Adds a partial's sums. If `no_bias` is asked for, shards may differ in it; else all must agree,
// and the total follows them.
bool partial_merge(Training *total, const Document *partial, bool no_bias, ColumnMap *map,
                   Error *error);

typedef bool PartialVisitor(void *context, const Document *partial, Error *error);

// Visits each partial in the files; no paths stand for standard input.
bool partials_read(Strings paths, PartialVisitor *visit, void *context, Error *error);
