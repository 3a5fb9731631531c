// The shortest decimal inside a double's rounding interval (Giulietti, "The Schubfach way to
// render doubles", 2020). Scaled by 10^-k the interval is between 1 and 10 wide, so it holds at
// most one multiple of ten, and at least one of the two integers around the value.
#include <math.h>

#include "base/memory.h"
#include "number/number.h"
#include "number/powers.h"

typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

// Rounded to odd, which keeps comparisons with even numbers exact.
static inline uint64_t scaled(__uint128_t power, uint64_t factor)
{
    __uint128_t product = leading_product(power, factor);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

// For a finite value above 0. The digits may end in zeros. The value is c * 2^q, as in the paper.
// Comparisons are added, here and in find_digits, since no branch on them could be predicted.
static inline __attribute__((always_inline)) Decimal shortest_decimal(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> 52), q = biased ? biased - 1075 : -1074;
    uint64_t fraction = bits & ((1ULL << 52) - 1), c = fraction | (uint64_t)(biased != 0) << 52;

    bool lopsided = !fraction && biased > 1; // the double below is nearer than the one above
    int k = (q * 1262611 - (lopsided ? 524031 : 0)) >> 22; // floor(log10(interval's width))
    int shift = q + log2_of_power(-k) + 1;
    __uint128_t power = power_of_ten(-k) + (k > 0 || -k > LAST_EXACT_POWER);
    uint64_t middle = scaled(power, 4 * c << shift);
    uint64_t lower = scaled(power, (4 * c - 2 + lopsided) << shift) + (c & 1);
    uint64_t upper = scaled(power, (4 * c + 2) << shift) - (c & 1);

    uint64_t units = middle / 4, tens = units / 10;
    bool ten_below = lower <= 40 * tens, ten_above = 40 * tens + 40 <= upper;
    bool unit_below = lower <= 4 * units, unit_above = 4 * units + 4 <= upper;
    bool nearer_above = middle + (units & 1) > 4 * units + 2;
    uint64_t by_tens = 10 * (tens + ten_above);
    uint64_t by_units = units + (unit_above & (!unit_below | nearer_above));
    uint64_t shorter =
        -(uint64_t)((units >= 10) & (ten_below != ten_above)); // a branch would be a toss-up
    return (Decimal){(by_tens & shorter) | (by_units & ~shorter), k};
}

// Eight digits, a byte each and the first in the lowest, still to have '0' added.
static inline uint64_t spread_digits(uint64_t number)
{
    uint64_t fours = number / 10000 | (number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

typedef struct {
    char text[40]; // 17 digits, then zeros
    int count;     // without the zeros at the end
    int point;     // how many digits stand before the decimal point
} Digits;

static inline __attribute__((always_inline)) void find_digits(Decimal decimal, Digits *out)
{
    const uint64_t zeros = 0x3030303030303030, e8 = 100000000, e16 = e8 * e8;
    for (; decimal.digits < e16 / 10; decimal.exponent--)
        decimal.digits *= 10;
    bool one_short = decimal.digits < e16;
    decimal.digits *= 1 + 9 * (uint64_t)one_short;
    uint64_t middle = spread_digits(decimal.digits / e8 % e8);
    uint64_t last = spread_digits(decimal.digits % e8);
    if (last)
        out->count = 17 - __builtin_clzll(last) / 8;
    else if (middle)
        out->count = 9 - __builtin_clzll(middle) / 8;
    else
        out->count = 1;
    out->point = decimal.exponent + 17 - one_short;
    out->text[0] = (char)('0' + decimal.digits / e16);
    middle += zeros;
    last += zeros;
    memcpy(out->text + 1, &middle, 8);
    memcpy(out->text + 9, &last, 8);
    memset(out->text + 17, '0', sizeof out->text - 17);
}

static char *write_exponent(char *out, int exponent)
{
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    int size = exponent < 0 ? -exponent : exponent;
    if (size >= 100)
        *out++ = (char)('0' + size / 100);
    *out++ = (char)('0' + size / 10 % 10);
    *out++ = (char)('0' + size % 10);
    return out;
}

// Copies are of fixed size, and so run past the text: that is what NUMBER_ROOM allows for.
static inline char *write_with_point(char *out, const Digits *digits, int point)
{
    memcpy(out, digits->text, 16);
    out[point] = '.';
    memcpy(out + point + 1, digits->text + point, 16);
    return out + (digits->count > point ? digits->count + 1 : point);
}

static inline bool has_own_spelling(double value)
{
    return !isfinite(value) || value == 0 || fabs(value) == 1;
}

static inline char *write_number(char *out, double value, const Digits *digits)
{
    if (isnan(value))
        return out;
    *out = '-';
    out += signbit(value) != 0;
    if (isinf(value))
        return stpcpy(out, "inf");
    if (has_own_spelling(value)) {
        *out = (char)('0' + (value != 0));
        return out + 1;
    }
    if (digits->point > 16 || digits->point < -3)
        return write_exponent(write_with_point(out, digits, 1), digits->point - 1);
    if (digits->point > 0)
        return write_with_point(out, digits, digits->point);
    memcpy(out, "0.000", 6);
    memcpy(out + 2 - digits->point, digits->text, 17);
    return out + 2 - digits->point + digits->count;
}

char *number_write(char *out, double value)
{
    Digits digits = {0};
    if (!has_own_spelling(value))
        find_digits(shortest_decimal(fabs(value)), &digits);
    return write_number(out, value, &digits);
}

static void write_string(NumberString *out, double value)
{
    out->length = (uint8_t)(number_write(out->string, value) - out->string);
}

void number_write_all(NumberString *out, const double *values, size_t count)
{
    enum { BATCH = 256 };
    size_t in_groups = count / ROW_GROUP * ROW_GROUP;
    for (size_t first = 0; first < in_groups; first += BATCH) {
        uint32_t undecided[BATCH];
        size_t size = smaller(in_groups - first, BATCH);
        size_t left = kernels->write_numbers(values + first, size, out + first, undecided);
        for (size_t i = 0; i < left; i++)
            write_string(&out[first + undecided[i]], values[first + undecided[i]]);
    }
    for (size_t i = in_groups; i < count; i++)
        write_string(&out[i], values[i]);
}

void buffer_put_number(Buffer *buffer, double value)
{
    buffer_commit(buffer, number_write(buffer_reserve(buffer, NUMBER_ROOM), value));
}

void buffer_put_number_in_full(Buffer *buffer, double value)
{
    if (!isfinite(value) || value == 0) {
        buffer_put_number(buffer, value);
        return;
    }
    Digits digits;
    find_digits(shortest_decimal(fabs(value)), &digits);
    if (value < 0)
        buffer_put_char(buffer, '-');
    // Places are counted from the first digit; those outside the digits hold zeros.
    int first = digits.point > 0 ? 0 : digits.point - 1;
    int end = digits.count > digits.point ? digits.count : digits.point;
    for (int i = first; i < end; i++) {
        if (i == digits.point)
            buffer_put_char(buffer, '.');
        buffer_put(buffer, (Text){i >= 0 && i < digits.count ? &digits.text[i] : "0", 1});
    }
}

NumberString number_string(double value)
{
    NumberString text;
    write_string(&text, value);
    text.string[text.length] = '\0';
    return text;
}
