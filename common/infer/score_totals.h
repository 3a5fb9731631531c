// The meat of a sandwich for rows that are not independent. A row's score is its residual times
// its columns. Scores are totalled over rows that may be alike, and the totals' outer products
// added to `meat`, which gets a row for every coefficient.
#pragma once

#include "fit/problem.h"

// A total for each group. `clusters` gets the number of groups that have rows.
bool sum_cluster_scores(const Problem *problem, const double *b, Triangle *meat, size_t *clusters,
                        Error *error);

// A total for each place of a window, lags + 1 rows long, that slides over the rows and off both
// ends; there must be more rows than lags. Two rows are together in as many as Newey and West's
// weight for their distance.
bool sum_window_scores(const Problem *problem, const double *b, Triangle *meat, Error *error);
