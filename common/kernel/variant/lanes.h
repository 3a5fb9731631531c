// Four doubles at a time. Every variant keeps these four lanes, and so rounds the same way.
#pragma once

#include "kernel/variant/variant.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { LANES = 4 };

typedef double Lanes __attribute__((vector_size(32)));
typedef int64_t Mask __attribute__((vector_size(32)));

typedef struct {
    Lanes hi, lo;
} DoubleDoubleLanes;

INLINE Lanes load(const void *from)
{
    Lanes lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

INLINE void store(void *to, Lanes lanes)
{
    memcpy(to, &lanes, sizeof lanes);
}

INLINE Lanes all(double x)
{
    return (Lanes){x, x, x, x};
}

// a * b + c, rounded once, even where that takes a call to the C library.
INLINE Lanes fused(Lanes a, Lanes b, Lanes c)
{
#ifdef __AVX2__
    return _mm256_fmadd_pd(a, b, c);
#else
    return (Lanes){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1]), fma(a[2], b[2], c[2]),
                   fma(a[3], b[3], c[3])};
#endif
}

INLINE Lanes choose(Mask where, Lanes then, Lanes otherwise)
{
    return (Lanes)((where & (Mask)then) | (~where & (Mask)otherwise));
}

INLINE Lanes magnitude(Lanes x)
{
    return (Lanes)((Mask)x & ~(Mask)all(-0.0));
}

// `b`, unless `a` is a number above it.
INLINE Lanes greatest(Lanes a, Lanes b)
{
#ifdef __AVX2__
    return _mm256_max_pd(a, b);
#else
    return choose(a > b, a, b);
#endif
}

// Likewise. NEON's own minimum would return the NaN.
INLINE Lanes lowest(Lanes a, Lanes b)
{
#ifdef __AVX2__
    return _mm256_min_pd(a, b);
#else
    return choose(a < b, a, b);
#endif
}

INLINE double total(Lanes x)
{
    return (x[0] + x[2]) + (x[1] + x[3]);
}

INLINE DoubleDoubleLanes exact_sum(Lanes a, Lanes b)
{
    Lanes sum = a + b, b_part = sum - a;
    return (DoubleDoubleLanes){sum, (a - (sum - b_part)) + (b - b_part)};
}

INLINE DoubleDoubleLanes exact_product(Lanes a, Lanes b)
{
    Lanes product = a * b;
    return (DoubleDoubleLanes){product, fused(a, b, -product)};
}

INLINE DoubleDoubleLanes dd_lanes_add(DoubleDoubleLanes a, DoubleDoubleLanes b)
{
    DoubleDoubleLanes sum = exact_sum(a.hi, b.hi);
    Lanes rest = sum.lo + (a.lo + b.lo), hi = sum.hi + rest;
    return (DoubleDoubleLanes){hi, rest - (hi - sum.hi)};
}

// Four DoubleDouble numbers, in the lane order 0, 2, 1, 3, which store_dd undoes.
INLINE DoubleDoubleLanes load_dd(const DoubleDouble *from)
{
    Lanes a = load(from), b = load(from + 2);
    return (DoubleDoubleLanes){__builtin_shufflevector(a, b, 0, 4, 2, 6),
                               __builtin_shufflevector(a, b, 1, 5, 3, 7)};
}

INLINE void store_dd(DoubleDouble *to, DoubleDoubleLanes x)
{
    store(to, __builtin_shufflevector(x.hi, x.lo, 0, 4, 2, 6));
    store(to + 2, __builtin_shufflevector(x.hi, x.lo, 1, 5, 3, 7));
}

INLINE DoubleDouble dd_total(DoubleDoubleLanes x)
{
    DoubleDouble sum = {x.hi[0], x.lo[0]};
    for (int lane = 1; lane < LANES; lane++)
        dd_accumulate(&sum, (DoubleDouble){x.hi[lane], x.lo[lane]});
    return sum;
}
