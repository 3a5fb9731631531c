// Cross-validation: a model fitted without each fold.
#pragma once

#include "resample/fold_sums.h"
#include "train/training.h"

// Free them even if this fails.
bool validation_sum_folds(FoldSums *sums, const Training *training, const Folds *folds,
                          Error *error);

// `models` gets one for each fold, which the caller frees. Where the other folds hold only one
// class, the model has that class and no equation.
bool validation_fit_folds(Model *models, const Training *training, const FitSettings *settings,
                          const Folds *folds, const FoldSums *sums, Error *error);
