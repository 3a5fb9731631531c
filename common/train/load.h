// From a design's text to rows of numbers, and their sums.
#pragma once

#include "table/table.h"
#include "train/training.h"

// Text to be kept beside each block's rows, a chunk for each. `write` runs in parallel, once the
// block's dropped rows are marked.
typedef struct {
    void (*write)(void *context, const Block *block, Buffer *out);
    void *context;
    Spool spool;
} SideText;

typedef struct {
    bool keep_rows, skip_sums;
    SideText *side_text; // or NULL
} LoadNeeds;

// Reads the header, into a training that has just been made. Groups are only read if `grouped`.
// Close the table even if this fails.
bool training_open(Training *training, Table *table, const FitSettings *settings, Strings paths,
                   bool grouped, Error *error);
bool training_load(Training *training, Table *table, const LoadNeeds *needs, Error *error);

// Both, keeping what the fit will need.
bool training_read(Training *training, const FitSettings *settings, Strings paths, Error *error);

// The same, and reviews it; but the sums are left for the folds to make. `side_text` may be NULL.
bool training_read_for_folds(Training *training, const FitSettings *settings, Strings paths,
                             SideText *side_text, Error *error);
