#include "number/powers.h"

// 5^342 has 795 bits, so 1,024 leave its reciprocal more than the 128 that are kept.
enum { LIMBS = 32 };

__uint128_t power_bits[GREATEST_POWER - LEAST_POWER + 1];

static __uint128_t leading_bits(const uint32_t limbs[LIMBS])
{
    int top = LIMBS - 1;
    while (top >= 5 && !limbs[top])
        top--;
    __uint128_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits = bits << 32 | limbs[top - i];
    int spare = __builtin_clz(limbs[top]);
    return bits << spare | (uint64_t)limbs[top - 4] >> (32 - spare);
}

// Ten and five have the same leading bits. Working them out takes some tens of microseconds.
__attribute__((constructor)) static void work_out_powers(void)
{
    uint32_t power[LIMBS] = {[4] = 1}, reciprocal[LIMBS] = {[LIMBS - 1] = 1U << 31};
    for (int exponent = 0; exponent <= GREATEST_POWER; exponent++) {
        power_bits[exponent - LEAST_POWER] = leading_bits(power);
        uint64_t carry = 0;
        for (int i = 0; i < LIMBS; i++) {
            carry = (carry >> 32) + 5 * (uint64_t)power[i];
            power[i] = (uint32_t)carry;
        }
    }
    for (int exponent = -1; exponent >= LEAST_POWER; exponent--) {
        uint64_t rest = 0;
        for (int i = LIMBS - 1; i >= 0; i--) {
            rest = rest << 32 | reciprocal[i];
            reciprocal[i] = (uint32_t)(rest / 5);
            rest %= 5;
        }
        power_bits[exponent - LEAST_POWER] = leading_bits(reciprocal);
    }
}
