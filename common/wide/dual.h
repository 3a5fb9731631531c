// Ridge on a row system, through a matrix with a row and a column for each of the table's rows.
#pragma once

#include "sums/square.h"
#include "wide/row_system.h"

// Zeroed, it is ready.
typedef struct {
    Square products; // of the rows with each other, for a ridge on every column: see dual_products
    double first_ridge; // that of its first penalised column; the others keep in proportion
    Square *factors;    // for each equation
    size_t equations;
} Dual;

// Sets the step from `b` to the minimum of the quadratic and a penalty that has some ridge. It is
// right to about that share of its size. False if it could not be found.
bool dual_step(Dual *dual, RowSystem *system, const Penalty *penalty, const double *b,
               const double *gradient, double tolerance, double *step);
void dual_free(Dual *dual);

// The sum of x x' / ridge[j], over the columns j whose ridge is above 0.
void dual_products(const RowSystem *system, const double *ridge, Square *products);
