// The sums of each fold, and of all the folds but one.
#pragma once

#include "resample/folds.h"

typedef struct {
    Sums *each;
    size_t count;
    Sums all;
} FoldSums;

// Free them even if this fails.
bool fold_sums_make(FoldSums *sums, const Folds *folds, const Dataset *dataset, Error *error);
void fold_sums_free(FoldSums *sums);

typedef bool FoldVisitor(void *context, size_t fold, const Sums *others, Error *error);

// Visits the folds in order. A fold's own sums are never subtracted from the total: the others' are
// added, so not even its rounding reaches its fit.
bool fold_sums_leave_each_out(const FoldSums *sums, FoldVisitor *visit, void *context,
                              Error *error);
