// SplitMix64 (Steele, Lea and Flood, 2014): the same numbers from a seed on every machine.
#pragma once

#include <stdint.h>

// One-to-one, and every bit of the result depends on every bit of `x`.
static inline uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random)
{
    return scramble(random->state += 0x9e3779b97f4a7c15);
}

static inline uint64_t random_below(Random *random, uint64_t bound)
{
    return (uint64_t)((__uint128_t)random_bits(random) * bound >> 64);
}

// In [0, 1).
static inline double random_uniform(Random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}
