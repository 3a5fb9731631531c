// Bytes, as many at a time as fill the lanes. SIMDe stands in for AVX2 on other processors.
// Operations that move bytes keep each within its own piece of 16.
#pragma once

#include <simde/x86/avx2.h>

#include "kernel/variant/lanes.h"

#if HAS_AVX512
typedef __m512i Bytes;
#define BYTES(operation) _mm512_##operation
#define BITS(operation) _mm512_##operation##_si512
#define EQUAL(a, b) _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b))
#define ABOVE(a, b) _mm512_movm_epi8(_mm512_cmpgt_epi8_mask(a, b))
#else
typedef simde__m256i Bytes;
#define BYTES(operation) simde_mm256_##operation
#define BITS(operation) simde_mm256_##operation##_si256
#define EQUAL simde_mm256_cmpeq_epi8
#define ABOVE simde_mm256_cmpgt_epi8
#endif

#define AND BITS(and)
#define OR BITS(or)
#define XOR BITS(xor)
#define WITHOUT(a, b) BITS(andnot)(b, a)
#define EACH(byte) BYTES(set1_epi8)((int8_t)(byte))

INLINE Bytes in_each_piece(simde__m128i piece)
{
#if HAS_AVX512
    return _mm512_broadcast_i32x4(piece);
#else
    return simde_mm256_broadcastsi128_si256(piece);
#endif
}

// The pieces at text[start[0]], text[start[2]] and so on.
INLINE Bytes every_other_piece(const char *text, const ptrdiff_t *start)
{
    simde__m256i low =
        simde_mm256_loadu2_m128i((const void *)(text + start[2]), (const void *)(text + start[0]));
#if HAS_AVX512
    Bytes bytes = _mm512_castsi256_si512(low);
    bytes = _mm512_inserti32x4(bytes, _mm_loadu_si128((const void *)(text + start[4])), 2);
    return _mm512_inserti32x4(bytes, _mm_loadu_si128((const void *)(text + start[6])), 3);
#else
    return low;
#endif
}

INLINE Integers integers(const int32_t x[LANES])
{
#define INTEGER(lane) x[lane]
    return (Integers){EACH_LANE(INTEGER)};
}

INLINE Mask widened(Integers x)
{
#if HAS_AVX512
    return (Mask)_mm512_cvtepi32_epi64((__m256i)x);
#else
    return (Mask)simde_mm256_cvtepi32_epi64((simde__m128i)x);
#endif
}

INLINE Mask is_zero(Mask x)
{
#if HAS_AVX512
    return x == 0;
#else
    return (Mask)simde_mm256_cmpeq_epi64((Bytes)x, simde_mm256_setzero_si256());
#endif
}

// A bit for each lane, with the first lane in the lowest.
INLINE unsigned lanes_set(Mask mask)
{
#if HAS_AVX512
    return _mm512_movepi64_mask((Bytes)mask);
#else
    return (unsigned)simde_mm256_movemask_pd((simde__m256d)mask);
#endif
}

// Up to 10^15.
INLINE Lanes power_of_ten(Mask exponent)
{
#if HAS_AVX512
    return _mm512_permutex2var_pd((Lanes){1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}, (Bytes)exponent,
                                  (Lanes){1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15});
#else
    // Up to 10^7, a power of ten has nothing in its low 32 bits, so eight fit in one vector.
    const Bytes high_words = simde_mm256_setr_epi32(0x3ff00000, 0x40240000, 0x40590000, 0x408f4000,
                                                    0x40c38800, 0x40f86a00, 0x412e8480, 0x416312d0);
    Lanes power = (Lanes)simde_mm256_slli_epi64(
        simde_mm256_permutevar8x32_epi32(high_words, (Bytes)exponent), 32);
    return power * choose(exponent > 7, all(1e8), all(1));
#endif
}

// Up to 10^22, the last that is exact.
INLINE Lanes large_power_of_ten(Mask exponent)
{
    return power_of_ten(exponent & 15) * choose(exponent > 15, all(1e16), all(1));
}
