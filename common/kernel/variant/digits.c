// Decimals, four fields a step. Load the 16 bytes that end each field, blank what is not
// the field's, close the gap at the point, and multiply-add. With at most 15 digits beside a
// point, the integer and its power of ten are both exact, so one division rounds correctly
// (Clinger, 1990). A longer field has its last 8 digits read apart, and is divided in
// double-double.
//
// Digits are gathered in one loop and divided in another: in one, the chain of dependent steps
// is too long for the processor to overlap two turns, and it takes twice the time.
#include <simde/x86/avx2.h>

#include "kernel/variant/lanes.h"

typedef simde__m256i Bytes; // two fields, one in each half; or 64 bits for each of four

#define AND simde_mm256_and_si256
#define OR simde_mm256_or_si256
#define WITHOUT(a, b) simde_mm256_andnot_si256(b, a)
#define EQUAL simde_mm256_cmpeq_epi8
#define EACH(byte) simde_mm256_set1_epi8((int8_t)(byte))

enum { HEAD = 16, TAIL = 8, ONE_POINT = 16 };

// What a run's fields are held to.
typedef struct {
    Bytes from_end; // each byte's distance from the field's end: 16 down to 1
    Bytes point;
    Bytes zero, greatest, needed, closed; // where the point's place is fixed
    int64_t decimals;
} Pattern;

// Four fields, gathered.
typedef struct {
    Bytes eights; // each one's first and last 8 digits, as two 32-bit numbers
    Mask decimals, tail;
    Mask wrong, negative; // each is not 0 where true
    Mask length;
} Group;

INLINE Pattern pattern_of(const FieldRun *run)
{
    Pattern pattern = {simde_mm256_broadcastsi128_si256(simde_mm_setr_epi8(
                           16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)),
                       EACH(run->point)};
    size_t model = 0;
    while (model + 1 < run->count &&
           run->after[model * run->stride] - run->before[model * run->stride] == 1)
        model++;
    int32_t end = run->after[model * run->stride], at = end - 2;
    while (at > run->before[model * run->stride] && at > end - HEAD && run->text[at] != run->point)
        at--;
    pattern.decimals =
        at > run->before[model * run->stride] && run->text[at] == run->point ? end - 1 - at : 0;
    Bytes place = EACH(pattern.decimals ? pattern.decimals + 1 : HEAD + 1),
          at_point = EQUAL(pattern.from_end, place);
    pattern.zero = simde_mm256_blendv_epi8(EACH('0'), pattern.point, at_point);
    pattern.greatest = WITHOUT(EACH(9), at_point);
    pattern.needed = OR(at_point, EQUAL(pattern.from_end, EACH(1)));
    pattern.closed =
        simde_mm256_add_epi8(simde_mm256_sub_epi8(EACH(HEAD), pattern.from_end),
                             OR(at_point, simde_mm256_cmpgt_epi8(pattern.from_end, place)));
    return pattern;
}

// Joins the halves of the fields' vectors: fields 0 and 2 are in `even`, 1 and 3 in `odd`.
INLINE Mask folded(Bytes even, Bytes odd)
{
    return (Mask)OR(simde_mm256_unpacklo_epi64(even, odd), simde_mm256_unpackhi_epi64(even, odd));
}

// The lowest byte of two of the four, each spread over its half.
INLINE Bytes spread_out(Mask four, int odd)
{
    return simde_mm256_shuffle_epi8((Bytes)four, EACH(odd ? 8 : 0));
}

INLINE Bytes in_fours(Bytes digits)
{
    Bytes twos = simde_mm256_maddubs_epi16(digits, simde_mm256_set1_epi16(0x010a));
    return simde_mm256_madd_epi16(twos, simde_mm256_set1_epi32(0x00010064));
}

INLINE Bytes in_eights(Bytes even, Bytes odd)
{
    return simde_mm256_madd_epi16(simde_mm256_packus_epi32(in_fours(even), in_fours(odd)),
                                  simde_mm256_set1_epi32(0x00012710));
}

// Finds each field's own point, and closes the gap there.
INLINE void close_gaps(const Pattern *pattern, const Bytes at_point[2], Bytes digits[2],
                       Group *group)
{
    Bytes sums[2];
    UNROLLED for (int odd = 0; odd < 2; odd++) sums[odd] = simde_mm256_sad_epu8(
        AND(at_point[odd], simde_mm256_add_epi8(pattern->from_end, EACH(ONE_POINT - 1))),
        simde_mm256_setzero_si256());
    Mask code = (Mask)simde_mm256_unpacklo_epi64(sums[0], sums[1]) +
                (Mask)simde_mm256_unpackhi_epi64(sums[0], sums[1]);
    group->decimals = code & (ONE_POINT - 1);
    group->wrong |= code & -2 * ONE_POINT; // a second point
    UNROLLED for (int odd = 0; odd < 2; odd++)
    {
        Bytes moves = simde_mm256_cmpgt_epi8(pattern->from_end, spread_out(code ^ ONE_POINT, odd));
        digits[odd] = simde_mm256_shuffle_epi8(
            digits[odd],
            simde_mm256_add_epi8(simde_mm256_sub_epi8(EACH(HEAD), pattern->from_end), moves));
    }
}

INLINE void gather_heads(const char *text, const int32_t end[4], Mask length,
                         const Pattern *pattern, bool fixed, Group *group)
{
    Bytes digits[2], wrong[2], negative[2], at_point[2];
    UNROLLED for (int odd = 0; odd < 2; odd++)
    {
        Bytes bytes = simde_mm256_loadu2_m128i((const void *)(text + end[2 + odd] - HEAD),
                                               (const void *)(text + end[odd] - HEAD));
        Bytes lengths = spread_out(length, odd);
        negative[odd] = AND(EQUAL(pattern->from_end, lengths), EQUAL(bytes, EACH('-')));
        Bytes blank = OR(simde_mm256_cmpgt_epi8(pattern->from_end, lengths), negative[odd]);
        at_point[odd] = WITHOUT(EQUAL(bytes, pattern->point), blank);
        blank = fixed ? blank : OR(blank, at_point[odd]);
        digits[odd] =
            WITHOUT(simde_mm256_xor_si256(bytes, fixed ? pattern->zero : EACH('0')), blank);
        // Wrong: a byte that is no digit, or none where one is needed.
        wrong[odd] = OR(simde_mm256_subs_epu8(digits[odd], fixed ? pattern->greatest : EACH(9)),
                        AND(blank, fixed ? pattern->needed : EQUAL(pattern->from_end, EACH(1))));
        digits[odd] = fixed ? simde_mm256_shuffle_epi8(digits[odd], pattern->closed) : digits[odd];
    }
    group->wrong = folded(wrong[0], wrong[1]) | (length > HEAD);
    group->negative = folded(negative[0], negative[1]);
    if (!fixed)
        close_gaps(pattern, at_point, digits, group);
    group->eights = in_eights(digits[0], digits[1]);
}

INLINE Mask words_before(const char *text, const int32_t end[4])
{
    int64_t words[4];
    UNROLLED for (size_t i = 0; i < 4; i++) memcpy(&words[i], text + end[i] - TAIL, TAIL);
    return (Mask){words[0], words[1], words[2], words[3]};
}

// Takes an exponent of one or two digits off the end of a field, if it has one.
INLINE int64_t take_exponent(const char *text, int32_t *end, int32_t *length)
{
    const char *last = text + *end - 1;
    unsigned units = (unsigned)last[0] - '0', tens = (unsigned)last[-1] - '0';
    int32_t digits = 1 + (tens < 10), negative = last[-digits] == '-';
    int32_t size = 1 + digits + (negative | (last[-digits] == '+'));
    int32_t found = (*length > size) & ((last[1 - size] | 0x20) == 'e') & (units < 10);
    *end -= found * size;
    *length -= found * size;
    return (int64_t)found * (1 - 2 * negative) * ((unsigned)(digits - 1) * 10 * tens + units);
}

INLINE void gather_tails(const char *text, const int32_t end[4], Mask has_tail, Group *group)
{
    Bytes digits = (Bytes)((words_before(text, end) ^ (Mask)EACH('0')) & has_tail),
          fours = in_fours(digits);
    group->tail = (Mask)simde_mm256_mul_epu32(fours, simde_mm256_set1_epi64x(10000)) +
                  (Mask)simde_mm256_srli_epi64(fours, 32);
    group->wrong |= (Mask)simde_mm256_subs_epu8(digits, EACH(9)) |
                    (has_tail & (group->decimals == 0)); // the head must hold the point
    group->decimals += has_tail & TAIL;
}

// Takes the rows from `row` on, but none past `last`, which is repeated instead.
INLINE void gather(const FieldRun *run, size_t row, size_t last, const Pattern *pattern,
                   NumberStyle style, Group *group)
{
    int32_t end[4], head_end[4], length[4];
    int64_t exponent[4];
    UNROLLED for (size_t i = 0; i < 4; i++)
    {
        size_t index = (row + i < last ? row + i : last) * run->stride;
        end[i] = run->after[index];
        length[i] = end[i] - run->before[index] - 1;
        exponent[i] =
            style == NUMBERS_SCIENTIFIC ? take_exponent(run->text, &end[i], &length[i]) : 0;
        head_end[i] = end[i] - (style >= NUMBERS_LONG && length[i] > HEAD ? TAIL : 0);
    }
    group->length = (Mask)simde_mm256_cvtepi32_epi64(
        simde_mm_setr_epi32(length[0], length[1], length[2], length[3]));
    Mask has_tail = style >= NUMBERS_LONG ? group->length > HEAD : (Mask){0};
    gather_heads(run->text, head_end, group->length - (has_tail & TAIL), pattern,
                 style == NUMBERS_FIXED, group);
    if (style >= NUMBERS_LONG)
        gather_tails(run->text, end, has_tail, group);
    if (style == NUMBERS_SCIENTIFIC) {
        group->wrong |=
            (group->length == HEAD) & (group->decimals == 0); // 16 digits may be inexact
        group->decimals -= (Mask){exponent[0], exponent[1], exponent[2], exponent[3]};
        group->wrong |= has_tail & (group->decimals < 0);
    }
}

// For whole numbers below 2^52.
INLINE Lanes as_doubles(Mask whole)
{
    return (Lanes)(whole | (Mask)all(0x1p52)) - 0x1p52;
}

// Up to 10^7, a power of ten has nothing in its low 32 bits, so eight fit in one vector.
INLINE Lanes power_of_ten(Mask exponent)
{
    const Bytes high_words = simde_mm256_setr_epi32(0x3ff00000, 0x40240000, 0x40590000, 0x408f4000,
                                                    0x40c38800, 0x40f86a00, 0x412e8480, 0x416312d0);
    Lanes power = (Lanes)simde_mm256_slli_epi64(
        simde_mm256_permutevar8x32_epi32(high_words, (Bytes)exponent), 32);
    return power * choose(exponent > 7, all(1e8), all(1));
}

// Up to 10^22, the last that is exact.
INLINE Lanes large_power_of_ten(Mask exponent)
{
    return power_of_ten(exponent & 15) * choose(exponent > 15, all(1e16), all(1));
}

// (head * 10^8 + tail) / 10^decimals, or just head / 10^decimals where there is no tail.
INLINE Lanes divide_long(const Group *group, Lanes head, bool may_enlarge, Mask *doubtful)
{
    Mask enlarges = may_enlarge ? group->decimals < 0 : (Mask){0};
    Mask size = (group->decimals ^ enlarges) - enlarges;
    Lanes power = large_power_of_ten(size), divisor = choose(enlarges, all(1), power);
    Lanes shift = choose(enlarges, power, choose(group->length > HEAD, all(1e8), all(1)));
    DoubleDoubleLanes whole = exact_product(head, shift),
                      sum = exact_sum(whole.hi, as_doubles(group->tail));
    Lanes quotient = sum.hi / divisor;
    Lanes rest = (fused(-quotient, divisor, sum.hi) + (sum.lo + whole.lo)) / divisor;
    Lanes value = quotient + rest * (1 + 0x1p-40);
    *doubtful =
        (value != quotient + rest * (1 - 0x1p-40)) | (size > 22); // too near halfway, or inexact
    return value;
}

INLINE void widen(Extent *extent, Lanes least, Lanes most)
{
    least = lowest(least, __builtin_shufflevector(least, least, 2, 3, 0, 1));
    most = greatest(most, __builtin_shufflevector(most, most, 2, 3, 0, 1));
    least = lowest(least, __builtin_shufflevector(least, least, 1, 0, 3, 2));
    most = greatest(most, __builtin_shufflevector(most, most, 1, 0, 3, 2));
    extent->least = least[0] < extent->least ? least[0] : extent->least;
    extent->most = most[0] > extent->most ? most[0] : extent->most;
}

INLINE Bytes is_zero(Mask four)
{
    return simde_mm256_cmpeq_epi64((Bytes)four, simde_mm256_setzero_si256());
}

INLINE unsigned lanes_set(Bytes mask)
{
    return (unsigned)simde_mm256_movemask_pd((simde__m256d)mask);
}

INLINE size_t read_in_style(const FieldRun *given, NumberStyle style, double *out, Extent *extent,
                            bool *gaps, uint32_t *undecided)
{
    const FieldRun run = *given;
    const Pattern pattern = pattern_of(&run);
    Group groups[LONGEST_RUN / LANES], *end = groups;
    size_t row = 0;
    for (; row + LANES <= run.count; row += LANES) {
        __builtin_prefetch(out + row, 1);
        gather(&run, row, SIZE_MAX, &pattern, style, end++);
    }
    if (row < run.count)
        gather(&run, row, run.count - 1, &pattern, style, end++);

    Lanes least = all(INFINITY), most = all(-INFINITY);
    Lanes fixed_scale = power_of_ten((Mask){0} + pattern.decimals);
    uint8_t left[LONGEST_RUN / LANES];
    unsigned any_empty = 0, any_left = 0;
    for (const Group *group = groups; group < end; group++, out += LANES) {
        Lanes head = as_doubles((Mask)group->eights & UINT32_MAX) * 1e8 +
                     as_doubles((Mask)simde_mm256_srli_epi64(group->eights, 32));
        Lanes scale = style == NUMBERS_FIXED ? fixed_scale : power_of_ten(group->decimals);
        Mask doubtful = {0};
        Lanes size = style >= NUMBERS_LONG
                         ? divide_long(group, head, style == NUMBERS_SCIENTIFIC, &doubtful)
                         : head / scale;
        Bytes plain = WITHOUT(is_zero(group->wrong), (Bytes)doubtful);
        Bytes sign = WITHOUT((Bytes)all(-0.0), is_zero(group->negative));
        Lanes value = (Lanes)OR(OR((Bytes)size, sign), WITHOUT((Bytes)all(NAN), plain));
        store(out, value);
        least = lowest(value, least);
        most = greatest(value, most);
        unsigned empty = lanes_set(is_zero(group->length));
        any_empty |= empty;
        any_left |= left[group - groups] = (uint8_t)(~(lanes_set(plain) | empty) & 0xf);
    }
    widen(extent, least, most);
    *gaps |= any_empty != 0;
    size_t count = 0;
    for (row = 0; any_left && row < run.count; row++) {
        undecided[count] = (uint32_t)row;
        count += left[row / LANES] >> row % LANES & 1;
    }
    return count;
}

size_t VARIANT(read_numbers)(const FieldRun *run, double *out, Extent *extent, bool *gaps,
                             uint32_t *undecided)
{
    switch (run->style) {
    case NUMBERS_FIXED: return read_in_style(run, NUMBERS_FIXED, out, extent, gaps, undecided);
    case NUMBERS_SHORT: return read_in_style(run, NUMBERS_SHORT, out, extent, gaps, undecided);
    case NUMBERS_LONG: return read_in_style(run, NUMBERS_LONG, out, extent, gaps, undecided);
    default: return read_in_style(run, NUMBERS_SCIENTIFIC, out, extent, gaps, undecided);
    }
}

size_t VARIANT(extent_above)(const double *x, size_t count, double floor, Extent *extent)
{
    Lanes least = all(INFINITY), most = all(-INFINITY);
    Mask equal = {0}, ahead = (int64_t)count - (Mask){0, 1, 2, 3};
    for (size_t row = 0; row < count; row += LANES, ahead -= LANES) {
        Lanes values = (Lanes)((Mask)load(x + row) | (ahead < 1)); // all ones is a NaN
        equal -= values == all(floor);
        values = (Lanes)((Mask)values | (values <= all(floor)));
        least = lowest(values, least);
        most = greatest(values, most);
    }
    widen(extent, least, most);
    return (size_t)(equal[0] + equal[1] + equal[2] + equal[3]);
}
