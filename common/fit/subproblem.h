// A problem that is part of another: it has fewer terms, or fewer rows. Unless it is given other
// columns, coefficients keep their numbers.
#pragma once

#include "fit/fit.h"
#include "fit/level_tally.h"
#include "sums/square.h"

// It borrows the whole problem, and must not be moved.
typedef struct {
    Problem problem;
    RowLayout layout;
    Sums sums;
    OneChunk chunk;
    size_t *columns, *references;
} Subproblem;

// The bias alone.
void subproblem_of_bias(Subproblem *part, const Problem *whole);

// The bias, the numeric columns, and the factors of the categories that are marked.
void subproblem_of_categories(Subproblem *part, const Problem *whole, const bool *included);

// The rows that a tally has counted. It has no columns until they are listed.
bool subproblem_of_rows(Subproblem *part, const Problem *whole, const LevelTally *tally,
                        Error *error);

// `status` says which columns are to be estimated, and which are references. Those that are
// aliased are listed last, so that the test of rank finds what explains them.
void subproblem_list_columns(Subproblem *part, const Problem *whole,
                             const CoefficientStatus *status);

// The whole problem, with its rows copied into one chunk.
bool subproblem_in_one_chunk(Subproblem *part, const Problem *whole, Error *error);

// The whole's bias, and for its other columns those of a lower triangle. `rows` are all the
// whole's, as its passes see them.
void subproblem_of_columns(Subproblem *part, const Problem *whole, const Rows *rows,
                           const Square *columns);

void subproblem_free(Subproblem *part);
