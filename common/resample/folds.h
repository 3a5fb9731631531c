// Which fold of a cross-validation each row is in.
#pragma once

#include "sums/dataset.h"

typedef struct {
    size_t count, seed;
    bool contiguous;
} FoldSettings;

// Once made they are only read, by any number of threads.
typedef struct {
    size_t count;
    const RowLayout *layout;
    uint32_t *of_group; // where groups stay whole; else NULL
    Spool dealt;        // otherwise, a chunk for each chunk of rows
    bool splits_counts; // a row that stands for several is shared out, as those would be
} Folds;

// Groups are dealt in `order`, which lists those of the `codes` that have rows.
void folds_of_groups(Folds *folds, const RowLayout *layout, const FoldSettings *settings,
                     const size_t *order, size_t groups, size_t codes);

// Random folds share out each class evenly. `units` gets the number of rows, with their counts; if
// that is less than the folds', nothing is dealt. Free the folds even if this fails.
bool folds_of_rows(Folds *folds, const Dataset *dataset, const FoldSettings *settings,
                   size_t memory, size_t *units, Error *error);
void folds_free(Folds *folds);

// A visit's rows, each wholly in one fold. They live as long as the visit's filter memory.
typedef struct {
    Rows rows;
    const uint32_t *fold;
    const uint32_t *source; // the visit's row that each came from; NULL if they are those rows
} DealtRows;

// On failure there are no rows, and the visit says why.
DealtRows folds_deal(const Folds *folds, Visit *visit);

typedef struct {
    const Folds *folds;
    size_t fold;
} HeldOut;

// Hides that fold's rows. The filter borrows `held_out`.
RowFilter folds_filter(const HeldOut *held_out);
