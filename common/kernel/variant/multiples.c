// Between doubles and 32-bit multiples of 1 / scale.
#include "kernel/variant/bytes.h"

// As a division would round it. Such a quotient is at least 1 / (2 scale) of a last place from any
// tie, which is far more than the error that one correction leaves.
INLINE Lanes divided(Lanes whole, double scale, double reciprocal)
{
    Lanes rough = whole * reciprocal;
    return fused(fused(rough, all(-scale), whole), all(reciprocal), rough);
}

bool VARIANT(to_multiples)(const double *values, size_t count, double scale, int32_t *multiples)
{
    const double reciprocal = 1 / scale;
    for (size_t i = 0; i < count; i += LANES) {
        Lanes value = load(values + i);
        Lanes whole = rounded(lowest(greatest(value * scale, all(INT32_MIN)), all(INT32_MAX)));
        if (lanes_set(divided(whole, scale, reciprocal) != value))
            return false;
        Integers narrow = __builtin_convertvector(whole, Integers);
        memcpy(multiples + i, &narrow, sizeof narrow);
    }
    return true;
}

void VARIANT(from_multiples)(const int32_t *multiples, size_t count, double scale, double *values)
{
    const double reciprocal = 1 / scale;
    enum { AHEAD = 2048 }; // the processor's own guess does not reach far enough into main memory
    for (size_t i = 0; i < count; i += LANES) {
        __builtin_prefetch(multiples + i + AHEAD, 0, 2);
        store(values + i, divided(doubles_at(multiples + i), scale, reciprocal));
    }
}
