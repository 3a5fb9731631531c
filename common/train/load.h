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

// Reads the header, into a training that has just been made. Groups are read where the errors need
// them, or `for_folds`. Close the table even if this fails.
bool training_open(Training *training, Table *table, const FitSettings *settings, Strings paths,
                   bool for_folds, Error *error);
bool training_load(Training *training, Table *table, const LoadNeeds *needs, Error *error);

// Both, keeping what the fit will need.
bool training_read(Training *training, const FitSettings *settings, Strings paths, Error *error);

// The same to choose a penalty, and reviews it; but the sums are left for the folds to make.
bool training_read_for_choice(Training *training, const FitSettings *settings, Strings paths,
                              Error *error);

// The same for rg-cv. `forward` names the column of times, or is NULL.
bool training_read_to_validate(Training *training, const FitSettings *settings, Strings paths,
                               const char *forward, SideText *side_text, Error *error);

// The steps of a load, for rows that are computed. This is one thread's, and zeroed it is ready.
typedef struct {
    DesignRows read;
    Sums part;
    bool is_summed;
    GroupBlock groups;
    Buffer scratch;
} LoadedBlock;

// Before the first block.
void training_start_load(Training *training, const LoadNeeds *needs);

// In parallel, where `computed` may be NULL; and then in the block's turn, unless it has a fault.
void training_begin_block(LoadedBlock *own, const Training *training, const LoadNeeds *needs,
                          Block *block, const ComputedColumns *computed);
bool training_finish_block(Training *training, LoadedBlock *own, const LoadNeeds *needs,
                           const Block *block, Error *error);
bool training_finish_load(Training *training, const LoadNeeds *needs, Error *error);
void loaded_block_free(LoadedBlock *own);

// Whether the fit passes over the rows again, once it has their sums.
static inline bool training_needs_rows(const Training *training)
{
    return !layout_sums_target(&training->design.layout) ||
           (training->method.errors != ERRORS_CLASSICAL && !training->method.without_errors);
}
