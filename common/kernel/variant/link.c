// The logistic function and its loss, from e = exp(-|eta|), which neither overflows nor cancels.
#include "kernel/variant/lanes.h"

#ifdef __AVX2__
#include <sleef.h>
#define EXP Sleef_expd4_u10avx2
#define LOG1P Sleef_log1pd4_u10avx2
#else
#define EACH_LANE(function, x)                                                                     \
    ((Lanes){function((x)[0]), function((x)[1]), function((x)[2]), function((x)[3])})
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

void VARIANT(step_effect)(const double *eta, const double *change, const double *label,
                          double positive, size_t rows, StepEffect *effect)
{
    const Lanes past_doubt = all(30), harmless = all(10); // in log-odds
    Lanes loss = all(0), gain = all(0), moved = all(0), overshoot = all(0);
    Mask right = {0};
    for (size_t row = 0; row < rows; row += LANES) {
        Lanes sign = choose(load(label + row) == all(positive), all(1), all(-1));
        Lanes margin = sign * load(eta + row), step = sign * load(change + row);
        loss = greatest(-step, loss);
        gain = greatest(step, gain);
        moved =
            greatest(magnitude(step) * past_doubt / greatest(magnitude(margin), past_doubt), moved);
        overshoot = greatest(-margin / (harmless + 2 * magnitude(margin - step)), overshoot);
        right -= margin > all(0);
    }
    for (int lane = 0; lane < LANES; lane++) {
        effect->least_gain = fmin(effect->least_gain, -loss[lane]);
        effect->most_gain = fmax(effect->most_gain, gain[lane]);
        effect->change = fmax(effect->change, moved[lane]);
        effect->overshoot = fmax(effect->overshoot, overshoot[lane]);
        effect->right += (size_t)right[lane];
    }
}
