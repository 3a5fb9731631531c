// Most columns are written with a few decimals. Such numbers are kept, without loss and in half the
// bytes, as 32-bit multiples of their last place.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { NOT_DECIMAL = -1, MOST_DECIMALS = 9 };

// 10^decimals.
double multiples_scale(int decimals);

// Returns the fewest decimals that serve all the values; or NOT_DECIMAL, leaving garbage.
int multiples_pack(int32_t *multiples, const double *values, size_t count);

void multiples_unpack(double *values, const int32_t *multiples, size_t count, int decimals);
