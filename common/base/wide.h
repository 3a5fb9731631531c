// Double-double numbers: hi + lo, about 32 digits (Dekker, 1971; Hida, Li and Bailey, 2001).
// They rely on each operation being rounded as written: build with -ffp-contract=off.
#pragma once

#include <math.h>

typedef struct {
    double hi, lo;
} Wide;

static inline Wide wide(double x)
{
    return (Wide){x, 0};
}

static inline Wide wide_sum(double a, double b)
{
    double sum = a + b, b_part = sum - a;
    return (Wide){sum, (a - (sum - b_part)) + (b - b_part)};
}

static inline Wide wide_product(double a, double b)
{
    double product = a * b;
    return (Wide){product, fma(a, b, -product)};
}

static inline Wide wide_add(Wide a, Wide b)
{
    Wide sum = wide_sum(a.hi, b.hi);
    return wide_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

static inline Wide wide_negated(Wide a)
{
    return (Wide){-a.hi, -a.lo};
}

static inline Wide wide_subtract(Wide a, Wide b)
{
    return wide_add(a, wide_negated(b));
}

static inline Wide wide_multiply(Wide a, Wide b)
{
    Wide product = wide_product(a.hi, b.hi);
    return wide_sum(product.hi, product.lo + (a.hi * b.lo + a.lo * b.hi));
}

static inline Wide wide_divide(Wide a, Wide b)
{
    double quotient = a.hi / b.hi;
    return wide_sum(quotient, wide_subtract(a, wide_multiply(b, wide(quotient))).hi / b.hi);
}

static inline Wide wide_sqrt(Wide a)
{
    double root = sqrt(a.hi);
    return wide_sum(root, wide_subtract(a, wide_product(root, root)).hi / (2 * root));
}

static inline void wide_accumulate(Wide *total, Wide term)
{
    *total = wide_add(*total, term);
}
