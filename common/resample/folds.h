// Which fold of a cross-validation each row is in.
#pragma once

#include "resample/roster.h"
#include "sums/dataset.h"

typedef struct {
    size_t count, seed;
    bool contiguous;
} FoldSettings;

// A row in no fold is never predicted, though terms may learn from it. A hidden one is held out of
// a larger cross-validation, and takes no part at all.
enum { NO_FOLD = INT32_MAX, HIDDEN_FOLD = NO_FOLD - 1 };

// Once made they are only read, by any number of threads.
typedef struct {
    size_t count;
    bool forward;       // a fold is predicted from those before it, and so the first is not
    bool splits_counts; // a row that stands for several is shared out, as those would be
    const RowLayout *layout;
    Spool dealt;  // a chunk for each chunk of rows
    Spool places; // see folds_of_fitted_rows; else it has no chunks
} Folds;

// As the user counts them, from 1.
static inline size_t fold_number(const Folds *folds, size_t fold)
{
    return folds->forward ? fold : fold + 1;
}

typedef struct {
    const Folds *folds;
    size_t fold;
} HeldOut;

// Whether the rows of `fold` are among those that the held-out ones are predicted from.
static inline bool is_training_fold(const HeldOut *held_out, size_t fold)
{
    return held_out->folds->forward ? fold < held_out->fold
                                    : fold != held_out->fold && fold != HIDDEN_FOLD;
}

// Making them. Each may take `memory` bytes before it spills. Free them even if these fail.

void folds_init(Folds *folds, size_t count, const RowLayout *layout, size_t memory);
void folds_free(Folds *folds);

// Random folds share out each class evenly. `units` gets the number of rows, with their counts; if
// that is less than the folds', nothing is dealt.
bool folds_deal_rows(Folds *folds, const Spool *roster, const FoldSettings *settings, size_t *units,
                     Error *error);

// By a list of the fold of each group, or for forward folds of each label. With `outer`, which is
// of the same roster, the rows that are no training rows there are hidden.
bool folds_assign(Folds *folds, const Spool *roster, const uint32_t *fold_of, const HeldOut *outer,
                  Error *error);

// From the folds of all a roster's rows, those of the fitted rows alone. Their `places` say where
// each stands among the shares of all the rows.
bool folds_of_fitted_rows(Folds *fitted, const Folds *all, const Spool *roster, Error *error);

// Reading them

// A row has one share, unless its count is split. They are in order of row.
typedef struct {
    uint32_t row, fold;
    double count; // only if counts are split
} RowShare;

typedef struct {
    const RowShare *items; // NULL if they could not be read
    size_t count;
} RowShares;

RowShares folds_shares(const Folds *folds, size_t chunk, Buffer *memory, Error *error);

// A visit's rows, each wholly in one fold. They live as long as the visit's filter memory.
typedef struct {
    Rows rows;
    const uint32_t *fold;
} DealtRows;

// On failure there are no rows, and the visit says why.
DealtRows folds_deal(const Folds *folds, Visit *visit);

// Shows only the training rows. The filter borrows `held_out`.
RowFilter folds_filter(const HeldOut *held_out);
