// How held-out rows count in a loss: as rg-cv and rg-metrics have it, by their counts and trials
// but not their weights. A row whose level or class its model never saw does not count.
#pragma once

#include "fit/problem.h"
#include "resample/fold_sums.h"

// Whether the design has a level that the problem's rows lack.
bool scoring_lacks_levels(const Problem *problem);

// What each row counts for. `out` is rows->stride long.
void scoring_weights(const Problem *problem, const Rows *rows, double *out);

// For least squares: each fold's sums, of the rows that count and with those weights. `problems`
// has the one posed without each fold. Free the sums even if this fails.
bool scoring_sums(FoldSums *sums, const Folds *folds, const Dataset *dataset,
                  const Problem *const *problems, Error *error);
