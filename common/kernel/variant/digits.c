// Plain decimals, four fields a step. Load the 16 bytes that end each field, blank what is not
// the field's, close the gap at the point, and multiply-add. With at most 15 digits beside a
// point, the integer and its power of ten are both exact, so one division rounds correctly
// (Clinger, 1990).
#include <simde/x86/avx2.h>

#include "kernel/variant/variant.h"

typedef simde__m256i Pair; // two fields, one in each half
typedef simde__m256d Doubles;

typedef struct {
    Pair digits;   // in groups of four
    Pair scale;    // likewise: 10 to the number of decimals, or 0 without a point
    Pair negative; // not zero where there is a minus
    Pair wrong;    // not zero where this is no plain decimal
} Parsed;

#define AND simde_mm256_and_si256
#define OR simde_mm256_or_si256
#define WITHOUT(a, b) simde_mm256_andnot_si256(b, a)
#define EQUAL simde_mm256_cmpeq_epi8
#define EACH simde_mm256_set1_epi8

INLINE Pair in_both_halves(simde__m128i half)
{
    return simde_mm256_broadcastsi128_si256(half);
}

INLINE Pair in_fours(Pair digits)
{
    Pair twos = simde_mm256_maddubs_epi16(digits, simde_mm256_set1_epi16(0x010a));
    return simde_mm256_madd_epi16(twos, simde_mm256_set1_epi32(0x00010064));
}

// `length` holds each field's length in all of its bytes.
INLINE Parsed parse_pair(const char *first_end, const char *second_end, Pair length, Pair point)
{
    const Pair from_end =
        in_both_halves(simde_mm_setr_epi8(16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1));
    Pair bytes =
        simde_mm256_loadu2_m128i((const void *)(second_end - 16), (const void *)(first_end - 16));
    Pair negative = AND(EQUAL(from_end, length), EQUAL(bytes, EACH('-')));
    Pair outside = OR(simde_mm256_cmpgt_epi8(from_end, length), negative);
    Pair at_point = WITHOUT(EQUAL(bytes, point), outside);
    Pair digits = WITHOUT(simde_mm256_xor_si256(bytes, EACH('0')), OR(outside, at_point));

    Pair before_point = simde_mm256_bsrli_epi128(at_point, 1);
    before_point = OR(before_point, simde_mm256_bsrli_epi128(before_point, 1));
    before_point = OR(before_point, simde_mm256_bsrli_epi128(before_point, 2));
    before_point = OR(before_point, simde_mm256_bsrli_epi128(before_point, 4));
    before_point = OR(before_point, simde_mm256_bsrli_epi128(before_point, 8));

    // Wrong: a byte that is no digit, a second point, or no digit at the end.
    Pair wrong = OR(simde_mm256_subs_epu8(digits, EACH(9)), AND(before_point, at_point));
    wrong = OR(wrong, AND(OR(outside, at_point), EQUAL(from_end, EACH(1))));
    digits =
        OR(WITHOUT(digits, before_point), simde_mm256_bslli_epi128(AND(digits, before_point), 1));
    return (Parsed){in_fours(digits), in_fours(AND(at_point, EACH(1))), negative, wrong};
}

INLINE Doubles as_doubles(Pair even, Pair odd)
{
    Pair eights = simde_mm256_madd_epi16(simde_mm256_packus_epi32(even, odd),
                                         simde_mm256_set1_epi32(0x00012710));
    eights =
        simde_mm256_permutevar8x32_epi32(eights, simde_mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    Doubles high = simde_mm256_cvtepi32_pd(simde_mm256_castsi256_si128(eights));
    Doubles low = simde_mm256_cvtepi32_pd(simde_mm256_extracti128_si256(eights, 1));
    return simde_mm256_add_pd(simde_mm256_mul_pd(high, simde_mm256_set1_pd(1e8)), low);
}

// All ones for each of the four fields whose bytes are all zero.
INLINE Pair is_clear(Pair even, Pair odd)
{
    Pair folded = OR(simde_mm256_unpacklo_epi64(even, odd), simde_mm256_unpackhi_epi64(even, odd));
    return simde_mm256_cmpeq_epi64(folded, simde_mm256_setzero_si256());
}

INLINE unsigned lanes_set(Pair mask)
{
    return (unsigned)simde_mm256_movemask_pd(simde_mm256_castsi256_pd(mask));
}

INLINE void widen(Extent *extent, Doubles least, Doubles most)
{
    double lows[4], highs[4];
    simde_mm256_storeu_pd(lows, least);
    simde_mm256_storeu_pd(highs, most);
    for (int lane = 0; lane < 4; lane++) {
        extent->least = lows[lane] < extent->least ? lows[lane] : extent->least;
        extent->most = highs[lane] > extent->most ? highs[lane] : extent->most;
    }
}

size_t VARIANT(read_numbers)(const FieldRun *run, double *out, Extent *extent, bool *gaps,
                             uint32_t *undecided)
{
    const char *text = run->text;
    const size_t stride = run->stride, count = run->count;
    const int32_t *before = run->before, *after = run->after;
    const Pair point = EACH(run->point), zero = simde_mm256_setzero_si256();
    Doubles least = simde_mm256_set1_pd(INFINITY), most = simde_mm256_set1_pd(-INFINITY);
    size_t undecided_count = 0;
    Pair any_empty = zero;
    for (size_t row = 0; row < count; row += 4, before += 4 * stride, after += 4 * stride) {
        int32_t end[4] = {after[0], after[stride], after[2 * stride], after[3 * stride]};
        Pair length = simde_mm256_cvtepi32_epi64(simde_mm_sub_epi32(
            simde_mm_setr_epi32(end[0] - before[0], end[1] - before[stride],
                                end[2] - before[2 * stride], end[3] - before[3 * stride]),
            simde_mm_set1_epi32(1)));
        Parsed even =
            parse_pair(text + end[0], text + end[2], simde_mm256_shuffle_epi8(length, zero), point);
        Parsed odd = parse_pair(text + end[1], text + end[3],
                                simde_mm256_shuffle_epi8(length, EACH(8)), point);

        Doubles scale =
            simde_mm256_max_pd(as_doubles(even.scale, odd.scale), simde_mm256_set1_pd(1));
        Pair value = simde_mm256_castpd_si256(
            simde_mm256_div_pd(as_doubles(even.digits, odd.digits), scale));
        Pair sign =
            WITHOUT(simde_mm256_set1_epi64x(INT64_MIN), is_clear(even.negative, odd.negative));
        Pair plain = AND(is_clear(even.wrong, odd.wrong),
                         simde_mm256_cmpgt_epi64(simde_mm256_set1_epi64x(17), length));
        Pair wanted = simde_mm256_cmpgt_epi64(simde_mm256_set1_epi64x((int64_t)(count - row)),
                                              simde_mm256_setr_epi64x(0, 1, 2, 3));
        Pair missing = WITHOUT(simde_mm256_set1_epi64x(0x7ff8000000000000), AND(plain, wanted));
        Doubles result = simde_mm256_castsi256_pd(OR(OR(value, sign), missing));
        simde_mm256_storeu_pd(out + row, result);
        least = simde_mm256_min_pd(result, least); // the second operand wins over a NaN
        most = simde_mm256_max_pd(result, most);

        Pair empty = AND(simde_mm256_cmpeq_epi64(length, zero), wanted);
        any_empty = OR(any_empty, empty);
        unsigned left = lanes_set(WITHOUT(wanted, OR(plain, empty)));
        for (; __builtin_expect(left, 0); left &= left - 1)
            undecided[undecided_count++] = (uint32_t)row + (uint32_t)__builtin_ctz(left);
    }
    widen(extent, least, most);
    *gaps |= lanes_set(any_empty) != 0;
    return undecided_count;
}

size_t VARIANT(extent_above)(const double *x, size_t count, double floor, Extent *extent)
{
    const Doubles bound = simde_mm256_set1_pd(floor);
    Doubles least = simde_mm256_set1_pd(INFINITY), most = simde_mm256_set1_pd(-INFINITY);
    size_t equal = 0;
    for (size_t row = 0; row < count; row += 4) {
        Doubles values = simde_mm256_loadu_pd(x + row);
        for (size_t lane = count - row; lane < 4; lane++)
            values[lane] = NAN;
        Doubles at_floor = simde_mm256_cmp_pd(values, bound, SIMDE_CMP_EQ_OQ);
        equal += (size_t)__builtin_popcount((unsigned)simde_mm256_movemask_pd(at_floor));
        values = simde_mm256_or_pd(values, simde_mm256_cmp_pd(values, bound, SIMDE_CMP_LE_OQ));
        least = simde_mm256_min_pd(values, least);
        most = simde_mm256_max_pd(values, most);
    }
    widen(extent, least, most);
    return equal;
}
