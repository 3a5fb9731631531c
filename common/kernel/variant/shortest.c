// The shortest decimal that reads back as a double, a number to each lane; number/write.c has the
// general method. The number is multiplied by the power of ten that makes its rounding interval
// between 1 and 10 wide. The digits are the multiple of ten inside that interval, if there is one,
// and else the nearest whole number.
//
// From 1e-4 up, every step is exact. No multiple of ten lies on the interval's edge, which is never
// whole; and a power of two, whose interval is lopsided, is itself a multiple of ten when scaled.
// Smaller numbers are good to 1e-14 of a unit, so close calls and powers of two are left undecided.
//
// Each stage is a long chain of dependent steps, so it is done for a whole batch before the next.
#include "base/memory.h"
#include "kernel/variant/bytes.h"

static const double least_taken = 1e-28;      // its power of ten is the product of two exact ones
static const double least_plain = 1e-4;       // below this we write an exponent
static const double first_not_taken = 0x1p52; // its power of ten would be no whole number

enum { BATCH = 64, BATCH_VECTORS = BATCH / LANES };

typedef struct {
    DoubleDoubleLanes value;
    Lanes half_interval;
    Lanes exponent; // of the power of ten
} ScaledLanes;

// 17 digits, the first not 0 unless all are.
typedef struct {
    Lanes first_eight, next_eight, last;
    Lanes point; // how many digits stand before the decimal point
} DecimalLanes;

typedef struct {
    int64_t digits[BATCH][2]; // a byte each, without '0' added; in the order that place_of gives
    int64_t last[BATCH];      // the 17th, as text
    int64_t zeros[BATCH];     // those before the digits, as in 0.05
    int64_t whole[BATCH], length[BATCH]; // bytes before the point, and in all; without a sign
    int64_t exponent[BATCH];             // as text, or 0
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

INLINE ScaledLanes scaled(Lanes value, bool has_small)
{
    const double log10_of_2 = 0.30102999566398120;
    Lanes places = 1075 - as_doubles((Mask)BYTES(srli_epi64)((Bytes)value, 52)); // after the point
    Lanes exponent = rounded(fused(places, all(log10_of_2), all(0.5)));
    Lanes exact_part = has_small ? lowest(exponent, all(22)) : exponent;
    DoubleDoubleLanes power = {large_power_of_ten(as_integers(exact_part)), all(0)};
    if (has_small)
        power = exact_product(power.hi, large_power_of_ten(as_integers(exponent - exact_part)));
    DoubleDoubleLanes product = exact_product(value, power.hi);
    if (has_small)
        product.lo = fused(value, power.lo, product.lo);
    Lanes power_of_two = (Lanes)((Mask)value & (Mask)all(INFINITY));
    return (ScaledLanes){product, power_of_two * 0x1p-53 * power.hi, exponent};
}

INLINE DecimalLanes shortest_decimals(ScaledLanes x, Mask *is_close_call)
{
    // Whole parts come off until what is left has room for the low double beside it.
    Lanes upper = rounded(x.value.hi * 1e-8), lower = minus(x.value.hi, 1e8, upper);
    Lanes tens = rounded(lower * 0.1) * 10, rest = (lower - tens) + x.value.lo;
    Lanes nearest_ten = rounded(rest * 0.1) * 10, nearest = rounded(rest);
    Lanes to_ten = magnitude(rest - nearest_ten);
    *is_close_call =
        (magnitude(to_ten - x.half_interval) < 1e-12) | (magnitude(rest - nearest) > 0.5 - 1e-12);
    lower = tens + choose(to_ten < x.half_interval, nearest_ten, nearest);
    Mask borrows = lower < 0;
    lower += choose(borrows, all(1e8), all(0));
    upper -= choose(borrows, all(1), all(0));

    Mask has_17 = upper >= 1e8;
    Lanes upper_tens = quotient(upper, 10), lower_tens = quotient(lower, 10);
    Lanes middle = fused(minus(upper, 10, upper_tens), all(1e7), lower_tens);
    return (DecimalLanes){choose(has_17, upper_tens, upper), choose(has_17, middle, lower),
                          choose(has_17, minus(lower, 10, lower_tens), all(0)),
                          choose(has_17, all(17), all(16)) - x.exponent};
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

// As in e-05.
INLINE Mask exponent_text(Lanes size)
{
    Lanes tens = quotient(size, 10);
    Mask digits = as_integers(tens) << 16 | as_integers(minus(size, 10, tens)) << 24;
    return digits + ('e' | '-' << 8 | '0' << 16 | '0' << 24);
}

INLINE void spell(DecimalLanes decimal, bool has_small, Spellings *out, size_t first)
{
    if (has_small) {
        Mask is_small = decimal.point < -3;
        Mask text = exponent_text(choose(is_small, 1 - decimal.point, all(0)));
        store(out->exponent + first, (Lanes)(text & is_small));
        decimal.point = choose(is_small, all(1), decimal.point);
    }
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
                    bool has_small, NumberString *strings)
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
    size_t length = (size_t)spellings->length[i];
    if (has_small) {
        memcpy(text + length, &spellings->exponent[i], 4);
        length += spellings->exponent[i] ? 4 : 0;
    }
    strings[i].length = (uint8_t)(sign_bytes + length);
}

INLINE Mask is_taken(Lanes size)
{
    return (size >= least_taken) & (size < first_not_taken);
}

// Returns a bit for each number that is left undecided.
INLINE uint64_t write_batch(const double *values, size_t vectors, bool has_small, NumberString *out)
{
    ScaledLanes scaled_values[BATCH_VECTORS];
    for (size_t v = 0; v < vectors; v++) {
        Lanes size = magnitude(load(values + v * LANES));
        scaled_values[v] = scaled(choose(is_taken(size), size, all(1)), has_small);
    }
    DecimalLanes decimals[BATCH_VECTORS];
    uint64_t undecided = 0;
    for (size_t v = 0; v < vectors; v++) {
        Lanes size = magnitude(load(values + v * LANES));
        Mask is_close_call, is_left = ~is_taken(size) & (size != 0);
        decimals[v] = shortest_decimals(scaled_values[v], &is_close_call);
        decimals[v].first_eight = choose(size == 0, all(0), decimals[v].first_eight); // 1 stood in
        if (has_small) {
            Mask is_power_of_two = is_zero((Mask)size & ((1LL << 52) - 1));
            is_left |= (size < least_plain) & (size != 0) & (is_close_call | is_power_of_two);
        }
        undecided |= (uint64_t)lanes_set(is_left) << v * LANES;
    }
    Spellings spellings;
    for (size_t v = 0; v < vectors; v++)
        spell(decimals[v], has_small, &spellings, v * LANES);
    for (size_t v = 0; v < vectors; v++) {
        UNROLLED for (size_t lane = 0; lane < LANES; lane++)
            lay_out(&spellings, v * LANES, lane, values, has_small, out);
    }
    return undecided;
}

INLINE bool has_small_sizes(const double *values, size_t vectors)
{
    Mask is_small = {0};
    for (size_t v = 0; v < vectors; v++) {
        Lanes size = magnitude(load(values + v * LANES));
        is_small |= (size >= least_taken) & (size < least_plain);
    }
    return lanes_set(is_small) != 0;
}

size_t VARIANT(write_numbers)(const double *values, size_t count, NumberString *out,
                              uint32_t *undecided)
{
    size_t undecided_count = 0;
    for (size_t first = 0; first < count; first += BATCH) {
        size_t vectors = smaller(count - first, BATCH) / LANES;
        uint64_t left = has_small_sizes(values + first, vectors)
                            ? write_batch(values + first, vectors, true, out + first)
                            : write_batch(values + first, vectors, false, out + first);
        for (; left; left &= left - 1)
            undecided[undecided_count++] = (uint32_t)first + (uint32_t)__builtin_ctzll(left);
    }
    return undecided_count;
}
