#include "sums/triangle.h"

#include <string.h>

#include "base/memory.h"
#include "kernel/kernel.h"

void triangle_grow(Triangle *a, size_t size)
{
    if (a->cells && size <= a->size)
        return;
    size_t used = triangle_start(a->size), needed = triangle_start(size) + CELLS_TOUCHED_BEYOND;
    RESERVE(a->cells, a->capacity, needed);
    memset(a->cells + used, 0, (needed - used) * sizeof *a->cells);
    a->size = size;
}

void triangle_clear(Triangle *a, size_t size)
{
    a->size = 0;
    triangle_grow(a, size);
}

void triangle_add(Triangle *total, const Triangle *part)
{
    triangle_grow(total, part->size);
    kernels->dd_add_all(part->cells, total->cells, triangle_start(part->size));
}

void triangle_free(Triangle *a)
{
    free(a->cells);
    *a = (Triangle){0};
}

void triangle_multiply(const Triangle *a, const DoubleDouble *x, DoubleDouble *out)
{
    for (size_t i = 0; i < a->size; i++) {
        const DoubleDouble *row = a->cells + triangle_start(i);
        out[i] = kernels->dd_dot(row, x, i + 1);
        kernels->dd_axpy(x[i], row, out, i);
    }
}
