// Decimals, a field to each lane. Load the 16 bytes that end each field, blank what is not
// the field's, close the gap at the point, and multiply-add. With at most 15 digits beside a
// point, the integer and its power of ten are both exact, so one division rounds correctly
// (Clinger, 1990). A longer field has its last 8 digits read apart, and is divided in
// double-double.
//
// Digits are gathered in one loop and divided in another: in one, the chain of dependent steps
// is too long for the processor to overlap two turns, and it takes twice the time.
#include "kernel/variant/bytes.h"

enum { HEAD = 16, TAIL = 8, ONE_POINT = 16 };

// What a run's fields are held to.
typedef struct {
    Bytes from_end; // each byte's distance from the field's end: 16 down to 1
    Bytes point;
    Bytes zero, greatest, needed, closed; // where the point's place is fixed
    int64_t decimals;
} Pattern;

// A field in each lane, gathered.
typedef struct {
    Bytes eights; // each one's first and last 8 digits, as two 32-bit numbers
    Mask decimals, tail;
    Mask wrong, negative; // each is not 0 where true
    Mask length;
} Group;

INLINE Pattern pattern_of(const FieldRun *run)
{
    Pattern pattern = {
        in_each_piece(simde_mm_setr_epi8(16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)),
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
    pattern.zero = OR(WITHOUT(EACH('0'), at_point), AND(pattern.point, at_point));
    pattern.greatest = WITHOUT(EACH(9), at_point);
    pattern.needed = OR(at_point, EQUAL(pattern.from_end, EACH(1)));
    pattern.closed = BYTES(add_epi8)(BYTES(sub_epi8)(EACH(HEAD), pattern.from_end),
                                     OR(at_point, ABOVE(pattern.from_end, place)));
    return pattern;
}

// Joins the halves of the fields' vectors: the fields take turns between `even` and `odd`.
INLINE Mask folded(Bytes even, Bytes odd)
{
    return (Mask)OR(BYTES(unpacklo_epi64)(even, odd), BYTES(unpackhi_epi64)(even, odd));
}

// The lowest byte of every other lane, each spread over its piece.
INLINE Bytes spread_out(Mask lanes, int odd)
{
    return BYTES(shuffle_epi8)((Bytes)lanes, EACH(odd ? 8 : 0));
}

INLINE Bytes in_fours(Bytes digits)
{
    Bytes twos = BYTES(maddubs_epi16)(digits, BYTES(set1_epi16)(0x010a));
    return BYTES(madd_epi16)(twos, BYTES(set1_epi32)(0x00010064));
}

INLINE Bytes in_eights(Bytes even, Bytes odd)
{
    return BYTES(madd_epi16)(BYTES(packus_epi32)(in_fours(even), in_fours(odd)),
                             BYTES(set1_epi32)(0x00012710));
}

// Finds each field's own point, and closes the gap there.
INLINE void close_gaps(const Pattern *pattern, const Bytes at_point[2], Bytes digits[2],
                       Group *group)
{
    Bytes sums[2];
    UNROLLED for (int odd = 0; odd < 2; odd++) sums[odd] = BYTES(sad_epu8)(
        AND(at_point[odd], BYTES(add_epi8)(pattern->from_end, EACH(ONE_POINT - 1))), EACH(0));
    Mask code = (Mask)BYTES(unpacklo_epi64)(sums[0], sums[1]) +
                (Mask)BYTES(unpackhi_epi64)(sums[0], sums[1]);
    group->decimals = code & (ONE_POINT - 1);
    group->wrong |= code & -2 * ONE_POINT; // a second point
    UNROLLED for (int odd = 0; odd < 2; odd++)
    {
        Bytes moves = ABOVE(pattern->from_end, spread_out(code ^ ONE_POINT, odd));
        digits[odd] = BYTES(shuffle_epi8)(
            digits[odd], BYTES(add_epi8)(BYTES(sub_epi8)(EACH(HEAD), pattern->from_end), moves));
    }
}

INLINE void gather_heads(const char *text, const ptrdiff_t end[LANES], Mask length,
                         const Pattern *pattern, bool fixed, Group *group)
{
    Bytes digits[2], wrong[2], negative[2], at_point[2];
    UNROLLED for (int odd = 0; odd < 2; odd++)
    {
        Bytes bytes = every_other_piece(text - HEAD, end + odd);
        Bytes lengths = spread_out(length, odd);
        negative[odd] = AND(EQUAL(pattern->from_end, lengths), EQUAL(bytes, EACH('-')));
        Bytes blank = OR(ABOVE(pattern->from_end, lengths), negative[odd]);
        at_point[odd] = WITHOUT(EQUAL(bytes, pattern->point), blank);
        blank = fixed ? blank : OR(blank, at_point[odd]);
        digits[odd] = WITHOUT(XOR(bytes, fixed ? pattern->zero : EACH('0')), blank);
        // Wrong: a byte that is no digit, or none where one is needed.
        wrong[odd] = OR(BYTES(subs_epu8)(digits[odd], fixed ? pattern->greatest : EACH(9)),
                        AND(blank, fixed ? pattern->needed : EQUAL(pattern->from_end, EACH(1))));
        digits[odd] = fixed ? BYTES(shuffle_epi8)(digits[odd], pattern->closed) : digits[odd];
    }
    group->wrong = folded(wrong[0], wrong[1]) | (length > HEAD);
    group->negative = folded(negative[0], negative[1]);
    if (!fixed)
        close_gaps(pattern, at_point, digits, group);
    group->eights = in_eights(digits[0], digits[1]);
}

INLINE int64_t word_at(const char *bytes)
{
    int64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

INLINE Mask words_before(const char *text, const ptrdiff_t end[LANES])
{
#define WORD_BEFORE(lane) word_at(text + end[lane] - TAIL)
    return (Mask){EACH_LANE(WORD_BEFORE)};
}

// The fields of a run, with any exponent of one or two digits taken off their ends.
typedef struct {
    int32_t end[LONGEST_RUN], exponent[LONGEST_RUN];
    bool has_long; // some field is still longer than a head
} Mantissas;

// Past `last`, which is SIZE_MAX where the group is full, that row is repeated.
INLINE size_t offset_of(const FieldRun *run, size_t row, size_t lane, size_t last)
{
    return (last == SIZE_MAX || row + lane < last ? row + lane : last) * run->stride;
}

INLINE int32_t last_bytes(const char *end)
{
    int32_t bytes;
    memcpy(&bytes, end - sizeof bytes, sizeof bytes);
    return bytes;
}

// Returns which of the fields are long. A comparison of vectors gives -1 where it holds.
INLINE Integers take_exponents(const FieldRun *run, size_t row, size_t last, Mantissas *out)
{
#define BEFORE(lane) run->before[offset_of(run, row, lane, last)]
#define AFTER(lane) run->after[offset_of(run, row, lane, last)]
#define ENDING(lane) last_bytes(run->text + AFTER(lane))
    Integers end = {EACH_LANE(AFTER)}, ending = {EACH_LANE(ENDING)};
    Integers length = end - (Integers){EACH_LANE(BEFORE)} - 1;
    Integers units = (ending >> 24 & 0xff) ^ '0', tens = (ending >> 16 & 0xff) ^ '0';
    Integers has_tens = tens < 10;
    Integers front = (has_tens & (ending & 0xffff)) | (~has_tens & (ending >> 8 & 0xffff));
    Integers before_digits = front >> 8, is_negative = before_digits == '-';
    Integers has_sign = is_negative | (before_digits == '+');
    Integers letter = (has_sign & front & 0xff) | (~has_sign & before_digits);
    Integers size = 2 - has_tens - has_sign;
    Integers found = (length > size) & ((letter | 0x20) == 'e') & (units < 10);
    Integers exponent = found & ((((has_tens & tens) * 10 + units) ^ is_negative) - is_negative);
    end -= found & size;
    memcpy(out->end + row, &end, sizeof end);
    memcpy(out->exponent + row, &exponent, sizeof exponent);
    return length - (found & size) > HEAD;
}

static void find_mantissas(const FieldRun *given, Mantissas *out)
{
    const FieldRun run = *given;
    Integers is_long = {0};
    size_t row = 0;
    for (; row + LANES <= run.count; row += LANES)
        is_long |= take_exponents(&run, row, SIZE_MAX, out);
    if (row < run.count)
        is_long |= take_exponents(&run, row, run.count - 1, out);
    out->has_long = lanes_set(widened(is_long)) != 0;
}

INLINE void gather_tails(const char *text, const ptrdiff_t end[LANES], Mask has_tail, Group *group)
{
    Bytes digits = (Bytes)((words_before(text, end) ^ (Mask)EACH('0')) & has_tail),
          fours = in_fours(digits);
    group->tail = (Mask)BYTES(mul_epu32)(fours, (Bytes)((Mask){0} + 10000)) +
                  (Mask)BYTES(srli_epi64)(fours, 32);
    group->wrong |= (Mask)BYTES(subs_epu8)(digits, EACH(9)) |
                    (has_tail & (group->decimals == 0)); // the head must hold the point
    group->decimals += has_tail & TAIL;
}

// `mantissas` is NULL unless the fields may have exponents.
INLINE void gather(const FieldRun *run, size_t row, size_t last, const Pattern *pattern,
                   NumberStyle style, const Mantissas *mantissas, Group *group)
{
    ptrdiff_t end[LANES], head_end[LANES];
    int32_t before[LANES], after[LANES];
    UNROLLED for (size_t lane = 0; lane < LANES; lane++)
    {
        size_t offset = offset_of(run, row, lane, last);
        before[lane] = run->before[offset];
        after[lane] = mantissas ? mantissas->end[row + lane] : run->after[offset];
        end[lane] = (uint32_t)after[lane];
        int32_t length = after[lane] - before[lane] - 1;
        head_end[lane] = end[lane] - (style >= NUMBERS_LONG && length > HEAD ? TAIL : 0);
    }
    group->length = widened(integers(after) - integers(before) - 1);
    Mask has_tail = style >= NUMBERS_LONG ? group->length > HEAD : (Mask){0};
    gather_heads(run->text, head_end, group->length - (has_tail & TAIL), pattern,
                 style == NUMBERS_FIXED, group);
    if (style >= NUMBERS_LONG)
        gather_tails(run->text, end, has_tail, group);
    if (mantissas) {
        group->wrong |=
            (group->length == HEAD) & (group->decimals == 0); // 16 digits may be inexact
        group->decimals -= widened(integers(mantissas->exponent + row));
        group->wrong |= has_tail & (group->decimals < 0);
    }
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

// head / 10^decimals, where the decimals may be fewer than none. One of the two steps is exact.
INLINE Lanes scale_short(const Group *group, Lanes head, Mask *doubtful)
{
    Mask enlarges = group->decimals < 0, size = (group->decimals ^ enlarges) - enlarges;
    Lanes power = large_power_of_ten(size);
    *doubtful = size > 22;
    return head * choose(enlarges, power, all(1)) / choose(enlarges, all(1), power);
}

INLINE size_t read_in_style(const FieldRun *given, NumberStyle style, const Mantissas *mantissas,
                            double *out, Extent *extent, bool *gaps, uint32_t *undecided)
{
    const FieldRun run = *given;
    const Pattern pattern = pattern_of(&run);
    Group groups[LONGEST_RUN / LANES], *end = groups;
    size_t row = 0;
    for (; row + LANES <= run.count; row += LANES) {
        __builtin_prefetch(out + row, 1);
        gather(&run, row, SIZE_MAX, &pattern, style, mantissas, end++);
    }
    if (row < run.count)
        gather(&run, row, run.count - 1, &pattern, style, mantissas, end++);

    Lanes least = all(INFINITY), most = all(-INFINITY);
    Lanes fixed_scale = power_of_ten((Mask){0} + pattern.decimals);
    uint8_t left[LONGEST_RUN / LANES];
    unsigned any_empty = 0, any_left = 0;
    for (size_t i = 0; i < (size_t)(end - groups); i++, out += LANES) {
        const Group *group = &groups[i];
        Lanes head = as_doubles((Mask)group->eights & UINT32_MAX) * 1e8 +
                     as_doubles((Mask)BYTES(srli_epi64)(group->eights, 32));
        Lanes scale = style == NUMBERS_FIXED ? fixed_scale : power_of_ten(group->decimals);
        Mask doubtful = {0};
        Lanes size = head / scale;
        if (style >= NUMBERS_LONG)
            size = divide_long(group, head, mantissas != NULL, &doubtful);
        else if (mantissas)
            size = scale_short(group, head, &doubtful);
        Mask plain = is_zero(group->wrong) & ~doubtful;
        Mask sign = (Mask)all(-0.0) & ~is_zero(group->negative);
        Lanes value = (Lanes)((Mask)size | sign | ((Mask)all(NAN) & ~plain));
        store(out, value);
        least = lowest(value, least);
        most = greatest(value, most);
        unsigned empty = lanes_set(is_zero(group->length));
        any_empty |= empty;
        any_left |= left[i] = (uint8_t)(~(lanes_set(plain) | empty) & ((1U << LANES) - 1));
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

static size_t read_with_exponents(const FieldRun *run, double *out, Extent *extent, bool *gaps,
                                  uint32_t *undecided)
{
    Mantissas mantissas;
    find_mantissas(run, &mantissas);
    if (mantissas.has_long)
        return read_in_style(run, NUMBERS_LONG, &mantissas, out, extent, gaps, undecided);
    return read_in_style(run, NUMBERS_SHORT, &mantissas, out, extent, gaps, undecided);
}

size_t VARIANT(read_numbers)(const FieldRun *run, double *out, Extent *extent, bool *gaps,
                             uint32_t *undecided)
{
    switch (run->style) {
    case NUMBERS_FIXED:
        return read_in_style(run, NUMBERS_FIXED, NULL, out, extent, gaps, undecided);
    case NUMBERS_SHORT:
        return read_in_style(run, NUMBERS_SHORT, NULL, out, extent, gaps, undecided);
    case NUMBERS_LONG: return read_in_style(run, NUMBERS_LONG, NULL, out, extent, gaps, undecided);
    default: return read_with_exponents(run, out, extent, gaps, undecided);
    }
}
