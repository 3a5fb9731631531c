// Choosing a penalty by cross-validation.
#pragma once

#include "resample/fold_sums.h"
#include "resample/path.h"
#include "train/training.h"

// The rows to choose from, in their folds.
typedef struct {
    const Training *training;
    Dataset data;
    const Folds *folds;
    const FoldSums *sums;
    bool counts_nonzero; // which takes one more fit at each penalty
    double
        *least_rmse; // unless NULL, gets a linear fit's least held-out error, weighted as sigma is
} ChoiceRows;

// Puts the penalty of least held-out loss in the settings, which then no longer ask for a choice.
// The caller frees the path's points, even if this fails.
bool choose_penalty(FitSettings *settings, Path *path, const ChoiceRows *rows, Error *error);

// How much of `memory` the rows may have, so that any choice has room for its folds and its copy.
size_t choice_row_memory(const FitSettings *settings, size_t memory);
