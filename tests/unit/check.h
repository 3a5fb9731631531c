// A unit test is a program that exits with 1 at the first thing that does not hold.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "kernel/kernel.h"

#define CHECK(condition, ...)                                                                      \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s does not hold: ", __FILE__, __LINE__, #condition);          \
            fprintf(stderr, __VA_ARGS__);                                                          \
            fputc('\n', stderr);                                                                   \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

static inline bool same_bits(double a, double b)
{
    return a == b ? signbit(a) == signbit(b) : isnan(a) && isnan(b);
}

static inline size_t below(Random *random, size_t bound)
{
    return (size_t)random_below(random, bound);
}

// Near enough to a normal deviate.
static inline double deviate(Random *random)
{
    return 2 * (random_uniform(random) + random_uniform(random) + random_uniform(random) - 1.5);
}
