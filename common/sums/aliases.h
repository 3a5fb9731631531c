// Which new rows a model with aliased columns can predict. Each such column was a fixed combination
// of the others in every training row. Where a new row breaks that, the data say nothing of it.
#pragma once

#include "sums/cholesky.h"
#include "sums/sums.h"

// The test of rank lets the training rows' breaches add up, in squares, to RANK_TOLERANCE times
// the columns' lengths. One row may have all of that; the margin is for rows of small weight.
#define ALIAS_BREACH_ALLOWED (10 * RANK_TOLERANCE)

// An aliased column, and a column of another term that helps to explain its term's aliased columns.
typedef struct {
    size_t aliased, explaining;
} AliasLink;

// A row x keeps to the combinations if x . direction is 0, to within rounding. Zeroed, all do.
typedef struct {
    double *direction; // for each column
    double tolerance;

    // Where several terms have aliased columns, the direction does not tell which others explain
    // each, and these do. There are none where it has to serve all the same.
    AliasLink *links;
    size_t link_count;
} AliasTest;

// `kept` is the factor of X'WX on the columns that are not aliased.
void alias_test_make(AliasTest *test, const RowLayout *layout, const Sums *sums,
                     const Cholesky *kept, const size_t *aliased, size_t count);
void alias_test_free(AliasTest *test);

// Sets `values` to NaN in each row that fails, and returns how many were not NaN before.
size_t alias_test_blank(const AliasTest *test, const RowLayout *layout, const Rows *rows,
                        double *values, Buffer *scratch);
