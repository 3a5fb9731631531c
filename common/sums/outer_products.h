// A sum of vectors' outer products, exact as X'WX is. A vector that is mostly 0, as the scores of
// levels are, costs only the square of its other entries.
#pragma once

#include "sums/gram.h"

typedef struct {
    Triangle *sum;
    size_t size;

    // Full vectors wait in a tile, entry by entry, until there are enough for the kernel.
    double *tile;
    size_t waiting;
    Buffer scratch;
} OuterProducts;

void outer_products_start(OuterProducts *products, Triangle *sum, size_t size);

// The vector is 0 but in the places listed, each of them once.
void outer_products_add(OuterProducts *products, const double *vector, const uint32_t *places,
                        size_t count);

// The sum is whole only after this.
void outer_products_finish(OuterProducts *products);
