// Doubles, four or eight at a time.
//
// Every variant rounds the same way. A sum over rows is kept as ROW_GROUP sums, one for each place
// in a group of rows. With four lanes those are two PARTS, which the kernel adds before it takes
// the total; with eight, `total` starts by adding the two halves.
#pragma once

#include "kernel/variant/variant.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#if HAS_AVX512
#define LANES 8
#define NATIVE(operation) _mm512_##operation
#define EACH_LANE(value)                                                                           \
    value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)
#else
#define LANES 4
#define NATIVE(operation) _mm256_##operation
#define EACH_LANE(value) value(0), value(1), value(2), value(3)
#endif

enum { PARTS = ROW_GROUP / LANES };

typedef double Lanes __attribute__((vector_size(8 * LANES)));
typedef int64_t Mask __attribute__((vector_size(8 * LANES)));
typedef int32_t Integers __attribute__((vector_size(4 * LANES)));
typedef double Four __attribute__((vector_size(32)));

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
#define SAME(lane) x
    return (Lanes){EACH_LANE(SAME)};
}

INLINE Mask lane_numbers(void)
{
#define ITSELF(lane) lane
    return (Mask){EACH_LANE(ITSELF)};
}

// a * b + c, rounded once, even where that takes a call to the C library.
INLINE Lanes fused(Lanes a, Lanes b, Lanes c)
{
#ifdef __AVX2__
    return NATIVE(fmadd_pd)(a, b, c);
#else
#define FUSED(lane) fma(a[lane], b[lane], c[lane])
    return (Lanes){EACH_LANE(FUSED)};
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

// To a whole number, or to the even one of two. For sizes below 2^51.
INLINE Lanes rounded(Lanes x)
{
    return (x + 0x1.8p52) - 0x1.8p52;
}

INLINE Lanes doubles_at(const int32_t *whole)
{
#ifdef __AVX2__
    Integers lanes;
    memcpy(&lanes, whole, sizeof lanes);
#endif
#if HAS_AVX512
    return _mm512_cvtepi32_pd((__m256i)lanes);
#elif defined(__AVX2__)
    return _mm256_cvtepi32_pd((__m128i)lanes);
#else
#define WHOLE(lane) whole[lane]
    return (Lanes){EACH_LANE(WHOLE)};
#endif
}

// For whole numbers from 0 to 2^52.
INLINE Lanes as_doubles(Mask whole)
{
    return (Lanes)(whole | (Mask)all(0x1p52)) - 0x1p52;
}

INLINE Mask as_integers(Lanes whole)
{
    return (Mask)(whole + 0x1p52) ^ (Mask)all(0x1p52);
}

// `b`, unless `a` is a number above it.
INLINE Lanes greatest(Lanes a, Lanes b)
{
#ifdef __AVX2__
    return NATIVE(max_pd)(a, b);
#else
    return choose(a > b, a, b);
#endif
}

// Likewise. NEON's own minimum would return the NaN.
INLINE Lanes lowest(Lanes a, Lanes b)
{
#ifdef __AVX2__
    return NATIVE(min_pd)(a, b);
#else
    return choose(a < b, a, b);
#endif
}

// Lanes that are `distance` apart change places.
#if HAS_AVX512
#define SWAPPED(x, distance)                                                                       \
    __builtin_shufflevector(x, x, 0 ^ (distance), 1 ^ (distance), 2 ^ (distance), 3 ^ (distance),  \
                            4 ^ (distance), 5 ^ (distance), 6 ^ (distance), 7 ^ (distance))
#else
#define SWAPPED(x, distance)                                                                       \
    __builtin_shufflevector(x, x, 0 ^ (distance), 1 ^ (distance), 2 ^ (distance), 3 ^ (distance))
#endif

INLINE void widen(Extent *extent, Lanes least, Lanes most)
{
#if HAS_AVX512
    least = lowest(least, SWAPPED(least, 4));
    most = greatest(most, SWAPPED(most, 4));
#endif
    least = lowest(least, SWAPPED(least, 2));
    most = greatest(most, SWAPPED(most, 2));
    least = lowest(least, SWAPPED(least, 1));
    most = greatest(most, SWAPPED(most, 1));
    extent->least = least[0] < extent->least ? least[0] : extent->least;
    extent->most = most[0] > extent->most ? most[0] : extent->most;
}

INLINE Four halves_added(Lanes x)
{
#if HAS_AVX512
    return __builtin_shufflevector(x, x, 0, 1, 2, 3) + __builtin_shufflevector(x, x, 4, 5, 6, 7);
#else
    return x;
#endif
}

INLINE double total(Lanes sums)
{
    Four x = halves_added(sums);
    return (x[0] + x[2]) + (x[1] + x[3]);
}

INLINE double total_of_parts(const Lanes sums[PARTS])
{
    return total(PARTS == 1 ? sums[0] : sums[0] + sums[PARTS - 1]);
}

// The total of each, at half the cost.
INLINE Four four_totals(const Lanes sums[4])
{
    Four a = halves_added(sums[0]), b = halves_added(sums[1]);
    Four c = halves_added(sums[2]), d = halves_added(sums[3]);
    Four ac = __builtin_shufflevector(a, c, 0, 1, 4, 5) + __builtin_shufflevector(a, c, 2, 3, 6, 7);
    Four bd = __builtin_shufflevector(b, d, 0, 1, 4, 5) + __builtin_shufflevector(b, d, 2, 3, 6, 7);
    return __builtin_shufflevector(ac, bd, 0, 4, 2, 6) +
           __builtin_shufflevector(ac, bd, 1, 5, 3, 7);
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

// Each four numbers come in the lane order 0, 2, 1, 3, which store_dd undoes.
INLINE DoubleDoubleLanes load_dd(const DoubleDouble *from)
{
    Lanes a = load(from), b = load(from + LANES / 2);
#if HAS_AVX512
    return (DoubleDoubleLanes){__builtin_shufflevector(a, b, 0, 4, 2, 6, 8, 12, 10, 14),
                               __builtin_shufflevector(a, b, 1, 5, 3, 7, 9, 13, 11, 15)};
#else
    return (DoubleDoubleLanes){__builtin_shufflevector(a, b, 0, 4, 2, 6),
                               __builtin_shufflevector(a, b, 1, 5, 3, 7)};
#endif
}

INLINE void store_dd(DoubleDouble *to, DoubleDoubleLanes x)
{
#if HAS_AVX512
    store(to, __builtin_shufflevector(x.hi, x.lo, 0, 8, 2, 10, 1, 9, 3, 11));
    store(to + 4, __builtin_shufflevector(x.hi, x.lo, 4, 12, 6, 14, 5, 13, 7, 15));
#else
    store(to, __builtin_shufflevector(x.hi, x.lo, 0, 4, 2, 6));
    store(to + 2, __builtin_shufflevector(x.hi, x.lo, 1, 5, 3, 7));
#endif
}

#define DD_SWAPPED(x, distance)                                                                    \
    ((DoubleDoubleLanes){SWAPPED((x).hi, distance), SWAPPED((x).lo, distance)})

INLINE DoubleDouble dd_total(const DoubleDoubleLanes sums[PARTS])
{
#if HAS_AVX512
    DoubleDoubleLanes x = dd_lanes_add(sums[0], DD_SWAPPED(sums[0], 4));
#else
    DoubleDoubleLanes x = dd_lanes_add(sums[0], sums[1]);
#endif
    x = dd_lanes_add(x, DD_SWAPPED(x, 2));
    return dd_add((DoubleDouble){x.hi[0], x.lo[0]}, (DoubleDouble){x.hi[1], x.lo[1]});
}
