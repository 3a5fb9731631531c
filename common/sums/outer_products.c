#include "sums/outer_products.h"

#include "base/memory.h"

void outer_products_start(OuterProducts *products, Triangle *sum, size_t size)
{
    *products = (OuterProducts){.sum = sum, .size = size, .tile = NEW(double, (size * GRAM_TILE))};
    triangle_grow(sum, size);
}

static void empty_tile(OuterProducts *products)
{
    Matrix vectors = {products->tile, GRAM_TILE, products->size, products->waiting};
    gram_add_matrix(products->sum, &vectors, NULL, true, &products->scratch);
    memset(products->tile, 0, products->size * GRAM_TILE * sizeof *products->tile);
    products->waiting = 0;
}

void outer_products_add(OuterProducts *products, const double *vector, const uint32_t *places,
                        size_t count)
{
    enum { SPARSE_SHARE = 8 }; // the kernel does a cell some 64 times as fast as the loop here
    if (count * SPARSE_SHARE < products->size) {
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j <= i; j++)
                dd_accumulate(triangle_at(products->sum, places[i], places[j]),
                              dd_product(vector[places[i]], vector[places[j]]));
        return;
    }
    for (size_t i = 0; i < count; i++)
        products->tile[(size_t)places[i] * GRAM_TILE + products->waiting] = vector[places[i]];
    if (++products->waiting == GRAM_TILE)
        empty_tile(products);
}

void outer_products_finish(OuterProducts *products)
{
    if (products->waiting)
        empty_tile(products);
    free(products->tile);
    buffer_free(&products->scratch);
}
