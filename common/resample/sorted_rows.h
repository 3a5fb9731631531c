// A copy of some rows in which each chunk is of one fold, so that no pass has to pick them out.
#pragma once

#include "fit/path_fit.h"
#include "resample/folds.h"

typedef struct {
    const RowLayout *layout;
    Spool spool;
    size_t *fold_of; // for each chunk
} SortedRows;

// Free them even if this fails.
bool sorted_rows_make(SortedRows *sorted, const Folds *folds, const Dataset *dataset, size_t memory,
                      Error *error);
void sorted_rows_free(SortedRows *sorted);

typedef struct {
    const SortedRows *sorted;
    size_t fold;
} SortedFold;

// All but that fold. The dataset borrows `hidden`.
Dataset sorted_rows_without(const SortedFold *hidden);

// One pass, which fills the sums of every fit that needs them. Fit i holds out fold i, if any.
bool sorted_rows_sum(const SortedRows *sorted, PathFit *fits, size_t count, Error *error);
