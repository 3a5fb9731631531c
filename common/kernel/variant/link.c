// The logistic function and its loss, from e = exp(-|eta|), which neither overflows nor cancels.
#include "kernel/variant/lanes.h"

#ifdef __AVX2__
#include <sleef.h>
#endif

#if HAS_AVX512
#define EXP Sleef_expd8_u10avx512f
#define LOG1P Sleef_log1pd8_u10avx512f
#elif defined(__AVX2__)
#define EXP Sleef_expd4_u10avx2
#define LOG1P Sleef_log1pd4_u10avx2
#else
#define ON_EACH(function, x)                                                                       \
    ((Lanes){function((x)[0]), function((x)[1]), function((x)[2]), function((x)[3])})
#define EXP(x) ON_EACH(exp, x)
#define LOG1P(x) ON_EACH(log1p, x)
#endif

void VARIANT(exponentials)(double *x, size_t rows)
{
    for (size_t row = 0; row < rows; row += LANES)
        store(x + row, EXP(load(x + row)));
}

static bool are_ones_and_zeros(const double *weight, size_t rows)
{
    Lanes furthest = all(0);
    for (size_t row = 0; row < rows; row += LANES)
        furthest = greatest(magnitude(load(weight + row) * (load(weight + row) - 1)), furthest);
    return total(furthest) == 0;
}

// The sum of w log(1 + e), for e from 0 to 1. Without weights it is the logarithm of a product,
// which is kept less 1, so that a tiny loss keeps its digits.
static double sum_of_logarithms(const double *e, const double *weight, size_t rows)
{
    enum { RUN = 256 * LANES }; // the product stays below 2^256
    Lanes sum = all(0);
    if (!are_ones_and_zeros(weight, rows)) {
        for (size_t row = 0; row < rows; row += LANES)
            sum = fused(load(weight + row), LOG1P(load(e + row)), sum);
        return total(sum);
    }
    for (size_t first = 0; first < rows; first += RUN) {
        Lanes excess = all(0);
        for (size_t row = first; row < rows && row < first + RUN; row += LANES) {
            Lanes next = load(weight + row) * load(e + row);
            excess += fused(excess, next, next);
        }
        sum += LOG1P(excess);
    }
    return total(sum);
}

double VARIANT(logistic)(const double *eta, const double *label, double positive,
                         const double *weight, size_t rows, double *residual, double *curvature)
{
    for (size_t row = 0; row < rows; row += LANES)
        store(curvature + row, EXP(-magnitude(load(eta + row))));
    double least_loss = sum_of_logarithms(curvature, weight, rows);
    Lanes of_mistakes = all(0);
    for (size_t row = 0; row < rows; row += LANES) {
        Lanes sign = choose(load(label + row) == all(positive), all(1), all(-1));
        Lanes margin = sign * load(eta + row), e = load(curvature + row), w = load(weight + row);
        Mask mistaken = margin < all(0);
        Lanes likelier = 1 / (1 + e), unlikelier = e * likelier;
        of_mistakes = fused(w, choose(mistaken, -margin, all(0)), of_mistakes);
        store(residual + row, w * sign * choose(mistaken, likelier, unlikelier));
        store(curvature + row, w * likelier * unlikelier);
    }
    return least_loss + total(of_mistakes);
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
