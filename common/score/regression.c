#include "score/regression.h"

#include "score/ratio.h"

// A value within 2^-200 to 2^200 of its unit can be squared, weighted and summed, with the low
// half of each double-double still far inside the 2^-1022 to 2^1023 of a double.
enum { SAFE_EXPONENT = 200 };
static const double least_safe = 0x1p-200, greatest_safe = 0x1p200;

static DoubleDouble dd_scaled(DoubleDouble value, int exponent)
{
    return (DoubleDouble){ldexp(value.hi, exponent), ldexp(value.lo, exponent)};
}

static void change_unit(RegressionSums *sums, Quantity quantity, int exponent)
{
    int shift = sums->exponents[quantity] - exponent;
    sums->exponents[quantity] = exponent;
    sums->sums[quantity] = dd_scaled(sums->sums[quantity], shift);
    sums->squares[quantity] = dd_scaled(sums->squares[quantity], 2 * shift);
    if (quantity == OF_ERROR)
        sums->absolute_error = dd_scaled(sums->absolute_error, shift);
    else
        sums->products = dd_scaled(sums->products, shift);
}

// a - b, exactly, in the quantity's unit, which is first changed if it will not do.
static DoubleDouble difference_in_units(RegressionSums *sums, Quantity quantity, double a, double b)
{
    DoubleDouble difference = dd_sum(a, -b);
    double size = fabs(difference.hi);
    if (size == 0)
        return difference;
    if (sums->exponents[quantity] == 0 && size >= least_safe && size <= greatest_safe)
        return difference;

    int halvings = 0;
    if (!isfinite(difference.lo)) {
        difference = dd_sum(a / 2, -b / 2);
        halvings = 1;
    }
    int exponent = ilogb(difference.hi) + halvings;
    int excess = exponent - sums->exponents[quantity];

    // A tiny value needs a unit of its own only while there is no greater one to swamp it.
    if (excess > SAFE_EXPONENT || (excess < -SAFE_EXPONENT && sums->squares[quantity].hi == 0))
        change_unit(sums, quantity, exponent);
    return dd_scaled(difference, halvings - sums->exponents[quantity]);
}

// In double-doubles throughout: a first row of little weight may lie far from all the others.
void regression_add(RegressionSums *sums, double truth, double prediction, double weight)
{
    if (sums->weight.hi == 0) {
        sums->first_truth = truth;
        sums->first_prediction = prediction;
    }
    dd_accumulate(&sums->weight, dd(weight));
    sums->max_error = fmax(sums->max_error, fabs(prediction - truth));

    DoubleDouble values[QUANTITIES], weighted[QUANTITIES];
    values[OF_TRUTH] = difference_in_units(sums, OF_TRUTH, truth, sums->first_truth);
    values[OF_PREDICTION] =
        difference_in_units(sums, OF_PREDICTION, prediction, sums->first_prediction);
    values[OF_ERROR] = difference_in_units(sums, OF_ERROR, prediction, truth);
    for (Quantity q = 0; q < QUANTITIES; q++) {
        weighted[q] = dd_multiply(dd(weight), values[q]);
        dd_accumulate(&sums->sums[q], weighted[q]);
        dd_accumulate(&sums->squares[q], dd_multiply(weighted[q], values[q]));
    }
    dd_accumulate(&sums->products, dd_multiply(weighted[OF_TRUTH], values[OF_PREDICTION]));
    dd_accumulate(&sums->absolute_error, dd(fabs(weighted[OF_ERROR].hi)));
}

typedef struct {
    size_t rows;
    double sums[QUANTITIES], squares[QUANTITIES];
    double products, absolute_error, max_error;
} RunSums;

static RunSums sum_run(const RegressionSums *sums, const double *truth, const double *prediction,
                       size_t count)
{
    RunSums run = {.max_error = sums->max_error};
    for (size_t row = 0; row < count; row++) {
        double error = prediction[row] - truth[row];
        if (isnan(error))
            continue;
        double y = truth[row] - sums->first_truth;
        double p = prediction[row] - sums->first_prediction;
        run.rows++;
        run.sums[OF_TRUTH] += y;
        run.sums[OF_PREDICTION] += p;
        run.sums[OF_ERROR] += error;
        run.squares[OF_TRUTH] += y * y;
        run.squares[OF_PREDICTION] += p * p;
        run.squares[OF_ERROR] += error * error;
        run.products += y * p;
        run.absolute_error += fabs(error);
        if (fabs(error) > run.max_error)
            run.max_error = fabs(error);
    }
    return run;
}

static bool is_safe_square(double square)
{
    return square >= least_safe * least_safe && square <= greatest_safe * greatest_safe;
}

static bool all_equal(const double *values, size_t count, double value)
{
    for (size_t row = 0; row < count; row++)
        if (values[row] != value && !isnan(values[row]))
            return false;
    return true;
}

// A sum of squares that is 0 may have underflowed, so the values must show that it is right.
static bool run_is_sound(const RunSums *run, const RegressionSums *sums, const double *truth,
                         const double *prediction, size_t count)
{
    if (sums->exponents[OF_TRUTH] || sums->exponents[OF_PREDICTION] || sums->exponents[OF_ERROR])
        return false;
    if (!is_safe_square(run->squares[OF_TRUTH]) && !all_equal(truth, count, sums->first_truth))
        return false;
    if (!is_safe_square(run->squares[OF_PREDICTION]) &&
        !all_equal(prediction, count, sums->first_prediction))
        return false;
    return is_safe_square(run->squares[OF_ERROR]) || run->absolute_error == 0;
}

// As dd_accumulate, in two thirds of the operations, since the term has no low half. Where
// groups alternate a run is one row, and this is most of the work.
static inline void accumulate(DoubleDouble *total, double term)
{
    DoubleDouble sum = dd_sum(total->hi, term);
    double low = sum.lo + total->lo;
    total->hi = sum.hi + low;
    total->lo = low - (total->hi - sum.hi);
}

size_t regression_add_run(RegressionSums *sums, const double *truth, const double *prediction,
                          size_t count)
{
    if (sums->weight.hi == 0) {
        size_t first = 0;
        while (first < count && isunordered(truth[first], prediction[first]))
            first++;
        if (first == count)
            return 0;
        sums->first_truth = truth[first];
        sums->first_prediction = prediction[first];
    }
    RunSums run = sum_run(sums, truth, prediction, count);
    if (!run_is_sound(&run, sums, truth, prediction, count)) {
        for (size_t row = 0; row < count; row++)
            if (!isunordered(truth[row], prediction[row]))
                regression_add(sums, truth[row], prediction[row], 1);
        return run.rows;
    }
    sums->weight.hi += (double)run.rows; // whole numbers add exactly
    sums->max_error = run.max_error;
    for (Quantity q = 0; q < QUANTITIES; q++) {
        accumulate(&sums->sums[q], run.sums[q]);
        accumulate(&sums->squares[q], run.squares[q]);
    }
    accumulate(&sums->products, run.products);
    accumulate(&sums->absolute_error, run.absolute_error);
    return run.rows;
}

// The sum of products of two quantities, each less its mean.
static double centred(const RegressionSums *sums, DoubleDouble products, Quantity first,
                      Quantity second)
{
    DoubleDouble mean = dd_divide(sums->sums[first], sums->weight);
    return dd_subtract(products, dd_multiply(mean, sums->sums[second])).hi;
}

static ScaledScore r_squared(const RegressionSums *sums, double truth_squares)
{
    double unexplained = ratio(sums->squares[OF_ERROR].hi, truth_squares);
    int exponent = 2 * (sums->exponents[OF_ERROR] - sums->exponents[OF_TRUTH]);
    if (isinf(ldexp(unexplained, exponent)))
        return (ScaledScore){-unexplained, exponent};
    return (ScaledScore){1 - ldexp(unexplained, exponent), 0};
}

RegressionScores regression_scores(const RegressionSums *sums)
{
    double weight = sums->weight.hi;
    int unit = sums->exponents[OF_ERROR];
    double truth_squares = centred(sums, sums->squares[OF_TRUTH], OF_TRUTH, OF_TRUTH);
    double prediction_squares =
        centred(sums, sums->squares[OF_PREDICTION], OF_PREDICTION, OF_PREDICTION);
    double products = centred(sums, sums->products, OF_TRUTH, OF_PREDICTION);
    double mean_square = ratio(sums->squares[OF_ERROR].hi, weight);
    return (RegressionScores){
        .mse = {mean_square, 2 * unit},
        .rmse = {sqrt(mean_square), unit},
        .mae = {ratio(sums->absolute_error.hi, weight), unit},
        .r2 = r_squared(sums, truth_squares),
        .pearson = {bounded_ratio(products, sqrt(truth_squares) * sqrt(prediction_squares)), 0},
        .mean_error = {ratio(sums->sums[OF_ERROR].hi, weight), unit},
        .max_error = {weight > 0 ? sums->max_error : NAN, 0},
    };
}
