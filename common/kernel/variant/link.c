// The families' losses. The logistic one is from e = exp(-|eta|), which neither overflows nor
// cancels.
#include "kernel/variant/lanes.h"

#if defined(__AVX2__) && !defined(RG_STATIC)
#include <sleef.h>
#endif

// Debian has no static library of SLEEF. glibc's libmvec is as fast, but errs by up to four units
// in the last place, where SLEEF errs by one.
#if defined(__AVX2__) && defined(RG_STATIC)
#if HAS_AVX512
#define LIBMVEC(function) __asm__("_ZGVeN8v_" #function)
#else
#define LIBMVEC(function) __asm__("_ZGVdN4v_" #function)
#endif
Lanes EXP(Lanes x) LIBMVEC(exp), LOG(Lanes x) LIBMVEC(log), LOG1P(Lanes x) LIBMVEC(log1p);
#elif HAS_AVX512
#define EXP Sleef_expd8_u10avx512f
#define LOG Sleef_logd8_u10avx512f
#define LOG1P Sleef_log1pd8_u10avx512f
#elif defined(__AVX2__)
#define EXP Sleef_expd4_u10avx2
#define LOG Sleef_logd4_u10avx2
#define LOG1P Sleef_log1pd4_u10avx2
#else
#define ON_EACH(function, x)                                                                       \
    ((Lanes){function((x)[0]), function((x)[1]), function((x)[2]), function((x)[3])})
#define EXP(x) ON_EACH(exp, x)
#define LOG(x) ON_EACH(log, x)
#define LOG1P(x) ON_EACH(log1p, x)
#endif

// Each step is done for all the rows, since a call of the library empties the registers.
void VARIANT(softmax)(double *x, size_t classes, size_t stride, double *log_totals)
{
    // With each row's largest taken off, no exponential overflows.
    for (size_t row = 0; row < stride; row += LANES) {
        Lanes top = load(x + row);
        for (size_t k = 1; k < classes; k++)
            top = greatest(load(x + k * stride + row), top);
        for (size_t k = 0; k < classes; k++)
            store(x + k * stride + row, load(x + k * stride + row) - top);
        store(log_totals + row, top);
    }
    for (size_t i = 0; i < classes * stride; i += LANES)
        store(x + i, EXP(load(x + i)));
    for (size_t row = 0; row < stride; row += LANES) {
        Lanes sum = all(0);
        for (size_t k = 0; k < classes; k++)
            sum += load(x + k * stride + row);
        for (size_t k = 0; k < classes; k++)
            store(x + k * stride + row, load(x + k * stride + row) / sum);
        store(log_totals + row, load(log_totals + row) + LOG1P(sum - 1));
    }
}

// 1 - p is summed from the other classes, so that it keeps its digits when p is near 1: first
// those before each class, and then those after it.
double VARIANT(many_classes)(const ClassRows *rows, double *residual, double *curvature)
{
    const size_t stride = rows->stride, first = rows->classes - rows->equations;
    const double *probability = rows->probability + first * stride;
    Lanes loss = all(0);
    for (size_t row = 0; row < stride; row += LANES) {
        Lanes before = first ? load(rows->probability + row) : all(0);
        for (size_t e = 0; e < rows->equations; e++) {
            store(curvature + e * stride + row, before);
            before += load(probability + e * stride + row);
        }
        Lanes weight = load(rows->weight + row), own_class = load(rows->own_class + row);
        Lanes after = all(0), own_eta = all(0);
        for (size_t e = rows->equations; e-- > 0;) {
            size_t at = e * stride + row;
            Lanes p = load(probability + at), complement = load(curvature + at) + after;
            Mask is_of_class = own_class == all((double)(first + e));
            store(residual + at, weight * choose(is_of_class, complement, -p));
            store(curvature + at, weight * p * complement);
            own_eta = choose(is_of_class, load(rows->eta + at), own_eta);
            after += p;
        }
        loss = fused(weight, load(rows->log_totals + row) - own_eta, loss);
    }
    return total(loss);
}

void VARIANT(triple_products)(const double *a, const double *b, const double *c, size_t rows,
                              double *out)
{
    for (size_t row = 0; row < rows; row += LANES)
        store(out + row, load(a + row) * load(b + row) * load(c + row));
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

double VARIANT(poisson)(const double *eta, const double *y, const double *weight, size_t rows,
                        double *residual, double *curvature)
{
    // A row of no weight may be padding, whose mean must not overflow.
    for (size_t row = 0; row < rows; row += LANES)
        store(curvature + row, EXP(choose(load(weight + row) > all(0), load(eta + row), all(0))));
    for (size_t row = 0; row < rows; row += LANES)
        store(residual + row, LOG(choose(load(y + row) > all(0), load(y + row), all(1))));
    Lanes loss = all(0);
    for (size_t row = 0; row < rows; row += LANES) {
        Lanes count = load(y + row), mean = load(curvature + row), w = load(weight + row);
        Lanes log_ratio = load(residual + row) - load(eta + row);
        loss = fused(w, fused(count, log_ratio, mean - count), loss);
        store(residual + row, w * (count - mean));
        store(curvature + row, w * mean);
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
