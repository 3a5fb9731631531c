// The order of doubles: as unsigned keys, for radix sorts and for counting in bins; and for qsort.
#pragma once

#include <stdint.h>
#include <string.h>

#define KEY_TOP_BIT ((uint64_t)1 << 63)

// A negative double's bits are all turned over, and a positive one's only its sign. The mask spares
// a branch. Adding 0 turns -0 into 0.
static inline uint64_t key_of_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &(double){value + 0.0}, sizeof bits);
    return bits ^ (-(bits >> 63) | KEY_TOP_BIT);
}

static inline double double_of_key(uint64_t key)
{
    uint64_t bits = key & KEY_TOP_BIT ? key & ~KEY_TOP_BIT : ~key;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    if (a == b)
        return 0;
    return a < b ? -1 : 1;
}
