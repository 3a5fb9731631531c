// Decimal to binary by one wide multiplication (Lemire, "Number parsing at a gigabyte per
// second", 2021). The rare number that this cannot decide goes to strtod.
#include <math.h>

#include "base/memory.h"
#include "number/number.h"
#include "number/powers.h"

enum { MOST_DIGITS = 19 }; // that always fit in 64 bits

// digits * 10^exponent, unless that is subnormal, too large, or too near halfway to tell.
static inline bool round_to_double(uint64_t digits, int exponent, double *value)
{
    if (exponent < LEAST_POWER || exponent > GREATEST_POWER)
        return false;
    int spare = __builtin_clzll(digits);
    __uint128_t product = leading_product(power_of_ten(exponent), digits << spare);
    uint64_t high = (uint64_t)(product >> 64);
    int top = (int)(high >> 63);
    uint64_t half = 1ULL << (9 + top), below = high & (2 * half - 1);
    // The true product is less than 2 above the one computed.
    if ((below == half && (uint64_t)product == 0) ||
        (below == half - 1 && (uint64_t)product >= UINT64_MAX - 1))
        return false;
    int biased = log2_of_power(exponent) + 1086 + top - spare;
    if (biased < 1 || biased > 2045)
        return false;
    // The leading bit, and any carry from rounding, add themselves to the exponent.
    uint64_t bits = ((uint64_t)(biased - 1) << 52) + (((high >> (9 + top)) + 1) >> 1);
    memcpy(value, &bits, sizeof bits);
    return true;
}

static bool read_with_libc(Text text, char point, double *value)
{
    char *copy = text_copy(text), *found = strchr(copy, point);
    if (found)
        *found = '.';
    *value = strtod(copy, NULL);
    free(copy);
    return isfinite(*value);
}

static inline const char *read_digits(const char *next, const char *end, uint64_t *digits)
{
    for (; next < end && is_digit(*next); next++)
        *digits = 10 * *digits + (uint64_t)(*next - '0');
    return next;
}

// A word of eight digits is added up in pairs, then fours, then whole.
static inline const char *read_digits_by_eights(const char *next, const char *end, uint64_t *digits)
{
    for (uint64_t word; end - next >= 8; next += 8) {
        memcpy(&word, next, 8);
        word ^= 0x3030303030303030;
        if ((word | (word + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0)
            break;
        word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
        word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
        *digits = *digits * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
    }
    return read_digits(next, end, digits);
}

static bool read_exponent(const char *next, const char *end, long *exponent)
{
    if ((*next | 0x20) != 'e' || ++next == end)
        return false;
    bool negative = *next == '-';
    if (negative || *next == '+')
        next++;
    if (next == end)
        return false;
    long size = 0;
    const long beyond_any_double = 100000000; // even after the longest record's zeros
    for (; next < end && is_digit(*next); next++)
        if (size <= beyond_any_double)
            size = 10 * size + (*next - '0');
    *exponent += negative ? -size : size;
    return next == end;
}

bool number_read(Text text, char point, double *value)
{
    if (!text.length)
        return false;
    const char *end = text.bytes + text.length;
    bool negative = text.bytes[0] == '-';
    // Signs come in no predictable order, so neither here nor below is there a branch on one.
    const char *first = text.bytes + (negative | (text.bytes[0] == '+'));
    uint64_t digits = 0;
    const char *next = read_digits(first, end, &digits);
    long count = next - first, exponent = 0;
    if (next < end && *next == point) {
        const char *fraction = next + 1;
        next = read_digits_by_eights(fraction, end, &digits);
        exponent = fraction - next;
        count -= exponent;
    }
    if (!count || (next < end && !read_exponent(next, end, &exponent)))
        return false;
    // Leading zeros do not count.
    while (count > MOST_DIGITS && (*first == '0' || *first == point)) {
        if (*first == '0')
            count--;
        first++;
    }
    double size = 0;
    if (count > MOST_DIGITS || (digits && !round_to_double(digits, (int)exponent, &size)))
        return read_with_libc(text, point, value);
    *value = copysign(size, 0.5 - negative);
    return true;
}

bool number_read_grouped(Text text, char point, double *value)
{
    char plain[64], mark = point == '.' ? ',' : '.';
    size_t length = 0, run = 0, groups = 0, i = 0;
    if (!text.length || text.length > sizeof plain)
        return false;
    if (text.bytes[0] == '-' || text.bytes[0] == '+')
        plain[length++] = text.bytes[i++];
    for (; i < text.length && text.bytes[i] != point; i++) {
        if (is_digit(text.bytes[i]) && (run || groups || text.bytes[i] != '0')) {
            plain[length++] = text.bytes[i];
            run++;
        } else if (text.bytes[i] == mark && (groups ? run == 3 : run >= 1 && run <= 3)) {
            groups++;
            run = 0;
        } else {
            return false;
        }
    }
    memcpy(plain + length, text.bytes + i, text.length - i);
    return groups && run == 3 && number_read((Text){plain, length + text.length - i}, point, value);
}
