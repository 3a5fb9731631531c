// The sums of each fold, and of all the folds but one.
#pragma once

#include "resample/partition.h"

typedef struct {
    Sums *each; // or NULL, if the rows are to be summed again without each fold
    size_t count;
    Sums all;
    const Folds *folds;
    Dataset rows;
} FoldSums;

// Free them even if this fails.
bool fold_sums_make(FoldSums *sums, const Folds *folds, const Dataset *dataset, Error *error);

// Changes a fold's rows before they are summed. Runs in parallel.
typedef struct {
    void (*apply)(const void *context, FoldRows *own, Visit *visit);
    const void *context;
} FoldAdjuster;

bool fold_sums_make_adjusted(FoldSums *sums, const Folds *folds, const Dataset *dataset,
                             FoldAdjuster adjuster, Error *error);

// Keeps only the sums of all the rows, which must have no filter. That suits many levels, whose
// sums are larger than the rows.
bool fold_sums_make_total(FoldSums *sums, const Folds *folds, const Dataset *dataset, Error *error);
void fold_sums_free(FoldSums *sums);

typedef bool FoldVisitor(void *context, size_t fold, const Sums *others, Error *error);

// Visits the folds in order. A fold's own sums are never subtracted from the total: the others' are
// added, so not even its rounding reaches its fit.
bool fold_sums_leave_each_out(const FoldSums *sums, FoldVisitor *visit, void *context,
                              Error *error);
