// The linear family: the mean is the linear predictor, and the loss is half of the squared error.
#include "family/link.h"

static double identity(double eta)
{
    return eta;
}

static double unit_slope(double eta)
{
    (void)eta;
    return 1;
}

static void derive(Link *link, const Rows *rows)
{
    for (size_t row = 0; row < rows->stride; row++) {
        double error = rows->target[row] - link->eta[row];
        link->residual[row] = rows->weight[row] * error;
        link->curvature[row] = rows->weight[row];
        link->loss += link->residual[row] * error / 2;
    }
}

static Residual residual_of(double eta, double y, double weight, double variance)
{
    double error = y - eta;
    return (Residual){weight * variance, sqrt(weight) * error, weight * error * error};
}

// The log-likelihood has half the logarithm of each row's precision. The halving is left till last.
static void add_constants(LikelihoodConstants *total, const RowLayout *layout, const Rows *rows)
{
    if (!layout->weighted)
        return;
    for (size_t row = 0; row < rows->count; row++) {
        double precision = rows->weight[row] / rows->frequency[row];
        dd_accumulate(&total->log_factor, dd(rows->frequency[row] * log(precision)));
    }
}

// Descent is given the whole squared error, as in textbooks.
static double greatest_curvature(const TargetTotals *totals)
{
    (void)totals;
    return 2;
}

const Family linear_family = {
    .name = "linear",
    .title = "Linear",
    .program = "rg-linfit",
    .first_format = 1,
    .is_least_squares = true,
    .add_constants = add_constants,
    .mean = identity,
    .mean_slope = unit_slope,
    .derive = derive,
    .residual = residual_of,
    .greatest_curvature = greatest_curvature,
};
