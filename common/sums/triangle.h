// A symmetric matrix in double-double: its lower triangle, row by row. So it grows by appending,
// as levels turn up. Zeroed, it is empty.
#pragma once

#include <stddef.h>

#include "base/double_double.h"

typedef struct {
    DoubleDouble *cells;
    size_t size, capacity;
} Triangle;

static inline size_t triangle_start(size_t row)
{
    return row * (row + 1) / 2;
}

static inline DoubleDouble *triangle_at(const Triangle *a, size_t i, size_t j)
{
    return a->cells + (i >= j ? triangle_start(i) + j : triangle_start(j) + i);
}

void triangle_grow(Triangle *a, size_t size); // new rows are 0
void triangle_clear(Triangle *a, size_t size);
void triangle_add(Triangle *total, const Triangle *part);
void triangle_free(Triangle *a);

// out = A x.
void triangle_multiply(const Triangle *a, const DoubleDouble *x, DoubleDouble *out);
