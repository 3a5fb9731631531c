// The sums of each fold, and of all the folds but one.
#pragma once

#include "resample/partition.h"

typedef struct {
    Sums *each; // for each part of the span; NULL if the rows are to be summed again without each
    size_t count;
    Sums all;
    FoldSpan span;
    const Folds *folds;
    Dataset rows;
} FoldSums;

// Free them even if these fail.
bool fold_sums_make(FoldSums *sums, const Folds *folds, const Dataset *dataset, Error *error);
bool fold_sums_make_span(FoldSums *sums, const Folds *folds, FoldSpan span, const Dataset *dataset,
                         Error *error);

// Changes a fold's rows before they are summed. Runs in parallel.
typedef struct {
    void (*apply)(const void *context, FoldRows *own, Visit *visit);
    const void *context;
} FoldAdjuster;

bool fold_sums_make_adjusted(FoldSums *sums, const Folds *folds, const Dataset *dataset,
                             FoldAdjuster adjuster, Error *error);

// Sums nothing yet, but all the training rows again for each fold. The dataset must have no filter.
// That suits many levels, whose sums are larger than the rows.
FoldSums fold_sums_on_demand(const Folds *folds, FoldSpan span, const Dataset *dataset);
void fold_sums_free(FoldSums *sums);

typedef bool FoldVisitor(void *context, size_t fold, const Sums *others, Error *error);

// Visits the parts of the span in order, with the sums of their training rows. Those that lie
// outside the span are in `beyond`, which may be NULL. A fold's own sums are never subtracted from
// the total: the others' are added, so not even its rounding reaches its fit.
bool fold_sums_leave_each_out(const FoldSums *sums, const Sums *beyond, FoldVisitor *visit,
                              void *context, Error *error);
