// The leading 128 bits of each power of ten, rounded down: what exact reading and writing share.
#pragma once

#include <stdint.h>

enum { LEAST_POWER = -342, GREATEST_POWER = 324, LAST_EXACT_POWER = 55 };

extern __uint128_t power_bits[GREATEST_POWER - LEAST_POWER + 1];

static inline __uint128_t power_of_ten(int exponent)
{
    return power_bits[exponent - LEAST_POWER];
}

// floor(log2(10^exponent)), throughout the table.
static inline int log2_of_power(int exponent)
{
    return (exponent * 1741647) >> 19;
}

// The leading 128 of the product's 192 bits.
static inline __uint128_t leading_product(__uint128_t power, uint64_t factor)
{
    return (power >> 64) * factor + ((__uint128_t)(uint64_t)power * factor >> 64);
}
