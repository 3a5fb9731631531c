// The held-out loss at each of a falling series of penalties.
#pragma once

#include "fit/problem.h"
#include "resample/sorted_rows.h"
#include "resample/wide_folds.h"

typedef struct {
    double penalty;
    double loss, std_error; // the mean over the rows; and its error, from the folds' differences
    size_t nonzero;         // in the fit to all the rows, if that is followed
} PathPoint;

typedef struct {
    PathPoint *points;
    size_t count;
    size_t best; // the first of least loss
} Path;

typedef struct {
    // One posed without each fold, or NULL where that leaves nothing to fit; then one on all the
    // rows, or NULL. The method says which penalty is to vary.
    const Problem *const *problems;
    size_t folds;
    Method method;
    const Sums *scored;     // for least squares: each fold's, as scoring.h has them
    const SortedRows *rows; // for other families
    const WideFolds *wide;  // for a wide table, in place of either
} PathJob;

// The caller frees the points, even if this fails.
bool path_follow(Path *path, const PathJob *job, Error *error);
