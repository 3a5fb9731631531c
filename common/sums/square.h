// Large dense steps in plain doubles: products, Cholesky's factor and its inverse. All are made of
// one kernel, and none depends on the number of threads.
#pragma once

#include "kernel/kernel.h"

enum { LARGE_SQUARE = 500 }; // below this a step takes less time than starting a thread

// Row by row. Of a symmetric matrix, only the lower triangle means anything. Zeroed, it is empty.
typedef struct {
    double *cells;
    size_t size, stride;
} Square;

void square_clear(Square *square, size_t size); // to zeros, using its memory again
void square_free(Square *square);

static inline double *square_row(const Square *square, size_t i)
{
    return square->cells + i * square->stride;
}

// Adds X'X for each of the tiles, which have a column for each row of the square, and at most
// GRAM_TILE rows.
void square_add_products(Square *square, const Matrix *tiles, size_t count);

// Replaces A by L, where A = L L'. False if A is not positive definite.
bool square_factor(Square *square);

// x = inverse(L L') x. It is padded as a row is.
void square_solve(const Square *lower, double *x);

// Row j of `inverse` gets column j of inverse(L).
void square_invert(const Square *lower, Square *inverse);

// A stride for columns of so many rows. Were it a power of two, they would all fall on the same few
// lines of the cache.
static inline size_t odd_stride(size_t rows)
{
    return ((rows + ROW_GROUP - 1) / ROW_GROUP | 1) * ROW_GROUP;
}
