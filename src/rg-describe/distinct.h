// Counts the different values of a set exactly, within a budget of memory.
#pragma once

#include "base/values.h"

// One thread's room, kept from set to set. Set the budget; the rest starts zeroed.
typedef struct {
    size_t budget; // in bytes
    uint64_t *words;
    size_t capacity;
} DistinctCounter;

bool count_distinct(DistinctCounter *counter, ValueReader *reader, size_t *distinct);
void distinct_counter_free(DistinctCounter *counter);
