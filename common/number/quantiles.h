// Exact order statistics of any number of values, within a budget of memory.
#pragma once

#include "number/values.h"

// The quantiles at those shares, by R's type 7, of a set that is not empty. Any number of threads
// may do this at once.
bool value_set_quantiles(const ValueSet *set, const Spool *spool, const double *shares,
                         size_t count, double *out, Error *error);

// The same, as if each value were there as often as its fellow in `repeats` says. Those are whole
// and positive, and add up to `total`.
bool repeated_quantiles(const ValueSet *set, const ValueSet *repeats, size_t total,
                        const Spool *spool, const double *shares, size_t count, double *out,
                        Error *error);

// The same for one share, of values in memory, which are reordered.
double quantile_in_place(double *values, size_t count, double share);
