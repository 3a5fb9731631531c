// Which coefficients a solver works on, and in what order.
#pragma once

#include "fit/fit.h"

typedef struct {
    size_t *index; // coefficient numbers, in an order that is cheap to factor
    size_t count;
    Cholesky gram; // of the columns, unless the fit is penalised
} Selection;

// Starts a fit: its rank, and each coefficient's status. Aliased columns are left out; but a
// penalised fit loses only its constant columns, and textbook descent none.
void selection_make(Selection *selection, const Problem *problem, Fit *fit);
void selection_free(Selection *selection);

// Factors X'WX on those columns, in an order that keeps the factor sparse.
void selection_factor_cheaply(Cholesky *factor, const Problem *problem, const size_t *columns,
                              size_t count);

// Whether the column can do nothing that the bias, or no column at all, does not.
bool column_is_idle(const Problem *problem, size_t column);

// For each column, the largest size that it reaches. The caller frees the list.
double *column_reaches(const Problem *problem);
