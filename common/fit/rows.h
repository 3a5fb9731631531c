// A design as numbers. Its columns are the dense ones, then one for each level of each factor.
// The level columns are never written out: a row just holds its level's code.
#pragma once

#include "base/text.h"
#include "kernel/kernel.h"

enum { BIAS_COLUMN = 0, MOST_COEFFICIENTS = 5000 };

// The columns that are a dense column where a category has one level, and 0 elsewhere.
typedef struct {
    size_t category;
    size_t partner;   // the bias for the category itself; else the number whose slopes these are
    uint32_t *column; // for each level
    size_t levels;
} Factor;

typedef struct {
    size_t dense; // the bias, the numbers and, if linear, the target less the offset
    size_t columns, categories, factor_count;
    Factor *factors;
    bool linear, weighted, counted, offset, grouped;
} Shape;

// Arrays `stride` long, whose padding is 0, in one piece of memory that can be stored as it is.
typedef struct {
    size_t count, stride;
    size_t first; // how many rows come before these
    double *dense;
    double *target;         // if logistic, the class's code
    double *weight;         // precision times frequency
    double *frequency;      // either is the bias column where the design has none
    double *offset;         // or NULL
    int32_t *codes, *group; // category by category; the group may be NULL
    Text bytes;
} Rows;

// The padding is set, and the rest left to the caller.
Rows rows_make(const Shape *shape, size_t count, Buffer *memory);
Rows rows_at(const Shape *shape, void *bytes);
void rows_clear_padding(const Shape *shape, const Rows *rows);
void rows_place(Rows *rows, size_t first);

// A copy of the rows listed.
Rows rows_select(const Shape *shape, const Rows *rows, const uint32_t *listed, size_t count,
                 Buffer *memory);

static inline double *rows_column(const Rows *rows, size_t column)
{
    return rows->dense + column * rows->stride;
}

static inline int32_t *rows_codes(const Rows *rows, size_t category)
{
    return rows->codes + category * rows->stride;
}

static inline Matrix rows_matrix(const Rows *rows, size_t columns)
{
    return (Matrix){rows->dense, rows->stride, columns, rows->count};
}

// The dense columns that can have a coefficient.
static inline size_t shape_numbers(const Shape *shape)
{
    return shape->dense - shape->linear;
}

// out = offset + X b, where b has an entry for every column. `offset` may be NULL.
void rows_combine(const Shape *shape, const Rows *rows, const double *b, const double *offset,
                  bool exact, double *out);

// out += X'r.
void rows_project(const Shape *shape, const Rows *rows, const double *r, bool exact, Wide *out);
