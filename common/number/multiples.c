#include "number/multiples.h"

#include <string.h>

#include "kernel/kernel.h"

double multiples_scale(int decimals)
{
    static const double powers_of_ten[MOST_DECIMALS + 1] = {1,   1e1, 1e2, 1e3, 1e4,
                                                            1e5, 1e6, 1e7, 1e8, 1e9};
    return powers_of_ten[decimals];
}

int multiples_pack(int32_t *multiples, const double *values, size_t count)
{
    // The kernel takes whole groups, so the last few values are padded.
    size_t rest = count % ROW_GROUP, in_groups = count - rest;
    double last_values[ROW_GROUP] = {0};
    int32_t last_multiples[ROW_GROUP];
    memcpy(last_values, values + in_groups, rest * sizeof *values);
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        double scale = multiples_scale(decimals);
        if (kernels->to_multiples(values, in_groups, scale, multiples) &&
            kernels->to_multiples(last_values, ROW_GROUP, scale, last_multiples)) {
            memcpy(multiples + in_groups, last_multiples, rest * sizeof *multiples);
            return decimals;
        }
    }
    return NOT_DECIMAL;
}

void multiples_unpack(double *values, const int32_t *multiples, size_t count, int decimals)
{
    size_t in_groups = count - count % ROW_GROUP;
    double scale = multiples_scale(decimals);
    kernels->from_multiples(multiples, in_groups, scale, values);
    for (size_t i = in_groups; i < count; i++)
        values[i] = multiples[i] / scale;
}
