// Deals a training's rows, or its groups, into folds.
#pragma once

#include "train/training.h"

// By default there is one fold for each group, or else five. With `outer`, only the rows outside
// that fold are dealt. The folds may take a sixteenth as much memory again as the rows.
// Free them even if this fails.
bool folding_make(Folds *folds, const Training *training, const FitSettings *settings,
                  const HeldOut *outer, Error *error);

// Refuses at once a default of so many folds that the job would not end in reasonable time.
// `nested` says that each fold chooses a penalty from folds of its own.
bool folding_is_affordable(const Training *training, const FitSettings *settings, bool nested,
                           Error *error);
