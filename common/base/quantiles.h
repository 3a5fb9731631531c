// Exact order statistics of any number of values, within a budget of memory.
#pragma once

#include "base/spool.h"

// Values, none of them NaN, in chunks of a spool that other sets may share. Zeroed, it is empty.
typedef struct {
    size_t *chunks;
    size_t chunk_count, count;
    double least, most;
} ValueSet;

// Moves the values that are not NaN to the front, and returns how many they are.
size_t keep_present(double *values, size_t count);

// By one thread at a time.
bool value_set_add(ValueSet *set, Spool *spool, const double *values, size_t count, Error *error);
void value_set_free(ValueSet *set);

// The quantiles at those shares, by R's type 7, of a set that is not empty. Any number of threads
// may do this at once.
bool value_set_quantiles(const ValueSet *set, const Spool *spool, const double *shares,
                         size_t count, double *out, Error *error);

// The same for one share, of values in memory, which are reordered.
double quantile_in_place(double *values, size_t count, double share);
