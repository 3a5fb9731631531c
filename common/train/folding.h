// Deals a training's rows, its groups or its times into folds. Free the folds even if these fail.
#pragma once

#include "train/training.h"

// To choose a penalty: folds of the rows that are fitted, or within a cross-validation of its
// training rows, `outer`. By default there is one fold for each group, or else five.
bool folding_make(Folds *folds, const Training *training, const FitSettings *settings,
                  const Dataset *outer, Error *error);

// For rg-cv: the same, of every row that has a target; or forward folds, if it has times.
bool folding_of_roster(Folds *folds, const Training *training, const FitSettings *settings,
                       Error *error);

// For the error on a new group: a fold for each group, but MOST_GROUP_FOLDS at most. They are of
// every row, and `outer`, unless NULL, hides some. With one group there is one fold.
bool folding_by_labels(Folds *folds, const Training *training, const FitSettings *settings,
                       const HeldOut *outer, Error *error);

// How many bytes a fold's sums and its model take.
double folding_fold_size(const Training *training);

// Refuses at once a default of so many folds that the job would not end in reasonable time.
// `validates` is for rg-cv, and false where the folds only choose a penalty.
bool folding_is_affordable(const Training *training, const FitSettings *settings, bool validates,
                           Error *error);
