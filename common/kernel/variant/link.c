// The logistic function and its loss, from e = exp(-|eta|), which neither overflows nor cancels.
#include "kernel/variant/lanes.h"

#ifdef __AVX2__
#include <sleef.h>
#define EXP Sleef_expd4_u10avx2
#define LOG1P Sleef_log1pd4_u10avx2
#else
#define EACH_LANE(function, x) ((Lanes){function((x)[0]), function((x)[1]), function((x)[2]), function((x)[3])})
#define EXP(x) EACH_LANE(exp, x)
#define LOG1P(x) EACH_LANE(log1p, x)
#endif

void VARIANT(exponentials)(double *x, size_t rows)
{
    for (size_t row = 0; row < rows; row += LANES)
        store(x + row, EXP(load(x + row)));
}

double VARIANT(logistic)(const double *eta, const double *label, double positive,
                         const double *weight, size_t rows, double *residual, double *curvature)
{
    for (size_t row = 0; row < rows; row += LANES)
        store(curvature + row, EXP(-magnitude(load(eta + row))));
    for (size_t row = 0; row < rows; row += LANES)
        store(residual + row, LOG1P(load(curvature + row)));
    Lanes loss = all(0);
    for (size_t row = 0; row < rows; row += LANES) {
        Lanes sign = choose(load(label + row) == all(positive), all(1), all(-1));
        Lanes margin = sign * load(eta + row), e = load(curvature + row), w = load(weight + row);
        Mask mistaken = margin < all(0);
        Lanes likelier = 1 / (1 + e), unlikelier = e * likelier;
        loss = fused(w, load(residual + row) - choose(mistaken, margin, all(0)), loss);
        store(residual + row, w * sign * choose(mistaken, likelier, unlikelier));
        store(curvature + row, w * likelier * unlikelier);
    }
    return total(loss);
}
