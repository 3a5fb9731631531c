// Choosing a penalty by cross-validation.
#pragma once

#include "resample/path.h"
#include "train/training.h"

// Zeroed, it asks for nothing more than the penalty.
typedef struct {
    bool counts_nonzero; // which takes one more fit at each penalty
    bool finds_rmse;

    Path path;
    Sums sums;         // of all the rows
    double least_rmse; // a linear fit's least held-out error, weighted as sigma is; or NaN
} Choice;

// Puts the penalty of least held-out loss in the settings, which then no longer ask for a choice.
// It is chosen from all the rows, or within a cross-validation from its training rows, `outer`.
// Free the choice even if this fails.
bool choose_penalty(Choice *choice, const Training *training, const Dataset *outer,
                    FitSettings *settings, Error *error);
void choice_free(Choice *choice);

// How much of `memory` the rows may have, so that any choice has room for its folds and its copy.
size_t choice_row_memory(const FitSettings *settings, size_t memory);
