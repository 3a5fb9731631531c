// A copy of some rows in which each chunk is of one fold, so that no pass has to pick them out.
#pragma once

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
