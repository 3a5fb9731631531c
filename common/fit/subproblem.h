// A problem that is part of another: it has fewer terms, or fewer rows. Coefficients keep their
// numbers.
#pragma once

#include "fit/fit.h"
#include "fit/level_tally.h"

// It borrows the whole problem, and must not be moved.
typedef struct {
    Problem problem;
    RowLayout layout;
    Sums sums;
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

void subproblem_free(Subproblem *part);
