// Seeded rows for the solvers' tests: numbers, and one category with slopes on the first.
#pragma once

#include "check.h"
#include "fit/problem.h"

enum { LEVELS = 3 };

typedef struct {
    RowLayout layout;
    Factor factors[2];
    uint32_t columns[2][LEVELS];
    Buffer memory;
    Rows rows;
} Made;

// With no classes the model is linear.
static inline void make_rows(Made *made, Random *random, size_t count, size_t numbers,
                             size_t classes, bool levels)
{
    size_t dense = 1 + numbers + !classes;
    *made = (Made){.layout = {classes ? &logistic_family : &linear_family, dense, dense,
                              levels ? 1 : 0, levels ? 2 : 0, made->factors, .weighted = true}};
    for (size_t f = 0; f < made->layout.factor_count; f++) {
        made->factors[f] = (Factor){0, f, made->columns[f], LEVELS};
        for (size_t level = 0; level < LEVELS; level++)
            made->columns[f][level] = (uint32_t)made->layout.columns++;
    }
    const Rows *rows = &made->rows;
    made->rows = rows_make(&made->layout, count, &made->memory);
    for (size_t row = 0; row < count; row++) {
        for (size_t j = 0; j < dense; j++)
            rows_column(rows, j)[row] = j ? deviate(random) + (double)(j % 3) : 1;
        rows->weight[row] = 0.5 + random_uniform(random);
        if (classes)
            rows->target[row] = (double)below(random, classes);
        if (levels)
            rows->codes[row] = (int32_t)below(random, LEVELS);
    }
}
