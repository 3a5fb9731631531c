// The shortest decimal that reads back as a double, a number to each lane; number/write.c has the
// general method. In the range taken here, the power of ten that makes the rounding interval
// between 1 and 10 wide is exact, and so is the product as two doubles. The digits are the multiple
// of ten inside that interval, if there is one, and else the nearest whole number.
//
// No multiple of ten lies on the interval's edge, since the edge is never whole. A power of two,
// whose interval is lopsided, is itself a multiple of ten when scaled.
#include "kernel/variant/bytes.h"

// Below the one we write an exponent; from the other on, the power of ten would be no whole number.
static const double least_taken = 1e-4, first_not_taken = 0x1p52;

enum { BATCH = 64 };

// 17 digits, the first not 0 unless all are.
typedef struct {
    Lanes first_eight, next_eight, last;
    Lanes point; // how many digits stand before the decimal point
} DecimalLanes;

// A byte for each digit, still to have '0' added.
typedef struct {
    int64_t digits[BATCH][2], last[BATCH]; // `digits` in the order that place_of gives
    int64_t zeros[BATCH];                  // those before the digits, as in 0.05
    int64_t whole[BATCH], length[BATCH];   // bytes before the point, and in all; without a sign
} Spellings;

// Of whole numbers below 2^32, rounded down.
INLINE Lanes quotient(Lanes whole, double divisor)
{
    return rounded(fused(whole, all(1 / divisor), all(0.5 / divisor - 0.5)));
}

INLINE Lanes minus(Lanes x, double factor, Lanes y)
{
    return fused(y, all(-factor), x);
}

INLINE DecimalLanes shortest_decimals(Lanes value)
{
    const double log10_of_2 = 0.30102999566398120;
    Mask exponent_bits = (Mask)value & (Mask)all(INFINITY);
    Lanes places = 1075 - as_doubles((Mask)BYTES(srli_epi64)((Bytes)value, 52)); // after the point
    Lanes scale = rounded(fused(places, all(log10_of_2), all(0.5)));
    Lanes power = large_power_of_ten(as_integers(scale));
    Lanes half_interval = (Lanes)exponent_bits * 0x1p-53 * power;
    DoubleDoubleLanes scaled = exact_product(value, power);

    // Whole parts come off until what is left has room for the low double beside it.
    Lanes upper = rounded(scaled.hi * 1e-8), lower = minus(scaled.hi, 1e8, upper);
    Lanes tens = rounded(lower * 0.1) * 10, rest = (lower - tens) + scaled.lo;
    Lanes nearest_ten = rounded(rest * 0.1) * 10;
    lower =
        tens + choose(magnitude(rest - nearest_ten) < half_interval, nearest_ten, rounded(rest));
    Mask borrows = lower < 0;
    lower += choose(borrows, all(1e8), all(0));
    upper -= choose(borrows, all(1), all(0));

    Mask has_17 = upper >= 1e8;
    Lanes upper_tens = quotient(upper, 10), lower_tens = quotient(lower, 10);
    Lanes middle = fused(minus(upper, 10, upper_tens), all(1e7), lower_tens);
    return (DecimalLanes){choose(has_17, upper_tens, upper), choose(has_17, middle, lower),
                          choose(has_17, minus(lower, 10, lower_tens), all(0)),
                          choose(has_17, all(17), all(16)) - scale};
}

// Eight digits, a byte each and the first in the lowest.
INLINE Mask spread_digits(Lanes number)
{
    Lanes front = quotient(number, 1e4);
    Bytes fours = (Bytes)as_integers(fused(minus(number, 1e4, front), all(0x1p32), front));
    Bytes hundreds = BYTES(srli_epi16)(BYTES(mulhi_epu16)(fours, BYTES(set1_epi16)(5243)), 3);
    Bytes rest = BYTES(sub_epi16)(fours, BYTES(mullo_epi16)(hundreds, BYTES(set1_epi16)(100)));
    Bytes twos = OR(hundreds, BYTES(slli_epi32)(rest, 16));
    Bytes tens = BYTES(mulhi_epu16)(twos, BYTES(set1_epi16)(6554));
    Bytes units = BYTES(sub_epi16)(twos, BYTES(mullo_epi16)(tens, BYTES(set1_epi16)(10)));
    return (Mask)OR(tens, BYTES(slli_epi16)(units, 8));
}

// Without the zeros at the end.
INLINE Lanes digit_count(Mask eight)
{
    Bytes counted = (Bytes)eight;
    counted = OR(counted, BYTES(srli_epi64)(counted, 8));
    counted = OR(counted, BYTES(srli_epi64)(counted, 16));
    counted = OR(counted, BYTES(srli_epi64)(counted, 32));
    return as_doubles((Mask)BYTES(sad_epu8)(BYTES(min_epu8)(counted, EACH(1)), EACH(0)));
}

// Pairing the lanes of two vectors puts the even lanes before the odd ones.
INLINE size_t place_of(size_t lane)
{
    return lane / 2 + lane % 2 * (LANES / 2);
}

INLINE void spell(DecimalLanes decimal, Spellings *out, size_t first)
{
    Mask front = spread_digits(decimal.first_eight), back = spread_digits(decimal.next_eight);
    store(out->digits[first], (Lanes)BYTES(unpacklo_epi64)((Bytes)front, (Bytes)back));
    store(out->digits[first + LANES / 2], (Lanes)BYTES(unpackhi_epi64)((Bytes)front, (Bytes)back));
    store(out->last + first, (Lanes)(as_integers(decimal.last) + '0'));

    Mask ends_early = decimal.next_eight == 0;
    Lanes count = digit_count((Mask)choose(ends_early, (Lanes)front, (Lanes)back));
    count = choose(decimal.last > 0, all(17), count + choose(ends_early, all(0), all(8)));
    Lanes whole = greatest(decimal.point, all(1)), zeros = whole - decimal.point;
    store(out->zeros + first, (Lanes)as_integers(zeros));
    store(out->whole + first, (Lanes)as_integers(whole));
    Lanes length = choose(count > decimal.point, zeros + count + 1, whole);
    store(out->length + first, (Lanes)as_integers(length));
}

// Slides the digits apart for the zeros and the point. A place below 0 gives a zero.
INLINE void lay_out(const Spellings *spellings, size_t first, size_t lane, const double *values,
                    NumberString *strings)
{
    const simde__m256i places =
        simde_mm256_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19,
                              20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31);
    size_t i = first + lane, sign_bytes = signbit(values[i]) ? 1 : 0;
    int64_t zeros = spellings->zeros[i], whole = spellings->whole[i];
    simde__m256i sources =
        simde_mm256_add_epi8(simde_mm256_sub_epi8(places, simde_mm256_set1_epi8((int8_t)zeros)),
                             simde_mm256_cmpgt_epi8(places, simde_mm256_set1_epi8((int8_t)whole)));
    simde__m256i digits = simde_mm256_broadcastsi128_si256(
        simde_mm_loadu_si128((const void *)spellings->digits[first + place_of(lane)]));
    char *text = strings[i].string + sign_bytes;
    strings[i].string[0] = '-';
    simde_mm256_storeu_si256((void *)text,
                             simde_mm256_or_si256(simde_mm256_shuffle_epi8(digits, sources),
                                                  simde_mm256_set1_epi8('0')));
    text[whole] = '.';
    text[zeros + 17] = (char)spellings->last[i];
    strings[i].length = (uint8_t)((size_t)spellings->length[i] + sign_bytes);
}

size_t VARIANT(write_numbers)(const double *values, size_t count, NumberString *out,
                              uint32_t *undecided)
{
    Spellings spellings;
    size_t undecided_count = 0;
    for (size_t start = 0; start < count; start += BATCH) {
        size_t size = count - start < BATCH ? count - start : BATCH;
        for (size_t first = 0; first < size; first += LANES) {
            Lanes value = magnitude(load(values + start + first));
            Mask taken = (value >= least_taken) & (value < first_not_taken);
            DecimalLanes decimal = shortest_decimals(choose(taken, value, all(1)));
            decimal.first_eight = choose(taken, decimal.first_eight, all(0)); // so 0 is written
            spell(decimal, &spellings, first);
            for (unsigned left = lanes_set(~taken & (value != 0)); left; left &= left - 1)
                undecided[undecided_count++] =
                    (uint32_t)(start + first) + (uint32_t)__builtin_ctz(left);
        }
        for (size_t first = 0; first < size; first += LANES) {
            UNROLLED for (size_t lane = 0; lane < LANES; lane++)
                lay_out(&spellings, first, lane, values + start, out + start);
        }
    }
    return undecided_count;
}
