// Sums of products of two arrays, in plain doubles.
#pragma once

#include "base/memory.h"
#include "kernel/kernel.h"

static inline double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

// Far faster, for arrays that are padded with zeros to a multiple of ROW_GROUP.
static inline double padded_dot(const double *a, const double *b, size_t count)
{
    size_t padded = round_up(count, ROW_GROUP);
    DoubleDouble sum = dd(0);
    kernels->project(&(Matrix){a, padded, 1, padded}, b, false, &sum);
    return sum.hi;
}

// y += factor x, for arrays that are padded likewise.
static inline void padded_add(double factor, const double *x, double *y, size_t count)
{
    kernels->combine(&(Matrix){x, 0, 1, count}, &factor, false, y);
}
