// Counts the different values of a set exactly, within a budget of memory.
#pragma once

#include <math.h>

#include "number/values.h"

// From here on, different whole numbers may share a double, so only their digits tell them apart.
#define FIRST_HUGE 0x1p53

static inline bool is_huge(double value)
{
    return fabs(value) >= FIRST_HUGE && isfinite(value);
}

// One thread's room, kept from set to set. Set the budget; the rest starts zeroed.
typedef struct {
    size_t budget; // in bytes
    uint64_t *words;
    size_t capacity;
} DistinctCounter;

// Of the values that are not huge.
bool count_distinct(DistinctCounter *counter, ValueReader *reader, size_t *distinct);
void distinct_counter_free(DistinctCounter *counter);
