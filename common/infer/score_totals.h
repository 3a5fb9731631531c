// The meat of a sandwich for rows that are not independent. A row's score is its residual times
// its columns. Scores are totalled over rows that may be alike, and the totals' outer products
// added to `meat`, which gets a row for every coefficient.
#pragma once

#include "fit/problem.h"

typedef struct {
    const Problem *problem;
    Dataset data; // the rows that count
    const double *b;
} Scores;

// A total for each cluster. `clusters` gets the number of those that have rows.
bool sum_cluster_scores(const Scores *scores, size_t clustering, Triangle *meat, size_t *clusters,
                        Error *error);

// A total for each place of a window, lags + 1 rows long, that slides over each group's rows and
// off both ends. Two rows are together in as many as Newey and West's weight for their distance.
bool sum_window_scores(const Scores *scores, Triangle *meat, Error *error);
