// Cross-validation: a training's folds, and a model fitted without each.
#pragma once

#include "resample/fold_sums.h"
#include "train/training.h"

// A count of 0 asks for the default: one fold for each group, or else five. `memory` is for the
// folds themselves. Free them even if this fails.
bool validation_make_folds(Folds *folds, const Training *training, FoldSettings settings,
                           size_t memory, Error *error);

// `models` gets one for each fold, which the caller frees. Where the other folds hold only one
// class, the model has that class and no equation.
bool validation_fit_folds(Model *models, const Training *training, const FitSettings *settings,
                          const Folds *folds, const FoldSums *sums, Error *error);
