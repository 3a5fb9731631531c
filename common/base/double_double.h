// Double-double numbers: hi + lo, about 32 digits (Dekker, 1971; Hida, Li and Bailey, 2001).
// They rely on each operation being rounded as written: build with -ffp-contract=off.
#pragma once

#include <math.h>

typedef struct {
    double hi, lo;
} DoubleDouble;

static inline DoubleDouble dd(double x)
{
    return (DoubleDouble){x, 0};
}

static inline DoubleDouble dd_sum(double a, double b)
{
    double sum = a + b, b_part = sum - a;
    return (DoubleDouble){sum, (a - (sum - b_part)) + (b - b_part)};
}

static inline DoubleDouble dd_product(double a, double b)
{
    double product = a * b;
    return (DoubleDouble){product, fma(a, b, -product)};
}

static inline DoubleDouble dd_add(DoubleDouble a, DoubleDouble b)
{
    DoubleDouble sum = dd_sum(a.hi, b.hi);
    return dd_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

static inline DoubleDouble dd_negated(DoubleDouble a)
{
    return (DoubleDouble){-a.hi, -a.lo};
}

static inline DoubleDouble dd_subtract(DoubleDouble a, DoubleDouble b)
{
    return dd_add(a, dd_negated(b));
}

static inline DoubleDouble dd_multiply(DoubleDouble a, DoubleDouble b)
{
    DoubleDouble product = dd_product(a.hi, b.hi);
    return dd_sum(product.hi, product.lo + (a.hi * b.lo + a.lo * b.hi));
}

static inline DoubleDouble dd_divide(DoubleDouble a, DoubleDouble b)
{
    double quotient = a.hi / b.hi;
    return dd_sum(quotient, dd_subtract(a, dd_multiply(b, dd(quotient))).hi / b.hi);
}

static inline DoubleDouble dd_sqrt(DoubleDouble a)
{
    double root = sqrt(a.hi);
    return dd_sum(root, dd_subtract(a, dd_product(root, root)).hi / (2 * root));
}

static inline void dd_accumulate(DoubleDouble *total, DoubleDouble term)
{
    *total = dd_add(*total, term);
}
