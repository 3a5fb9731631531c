// The logistic family: the log-odds of two classes, of successes out of trials, or of each of many
// classes against the first. The loss is the cross-entropy.
#include "fit/likelihood.h"
#include "fit/link.h"

static double logistic(double eta)
{
    return 1 / (1 + exp(-eta));
}

// A row is its successes and its failures, each with its share of the weight.
static void derive_trials(Link *link, const Rows *rows)
{
    size_t stride = rows->stride;
    const double *ones = rows_column(rows, BIAS_COLUMN);
    double *weight = link->spare, *residual = weight + stride, *curvature = residual + stride;

    for (size_t row = 0; row < stride; row++)
        weight[row] = rows->weight[row] * rows->target[row];
    link->loss =
        kernels->logistic(link->eta, ones, 1, weight, stride, link->residual, link->curvature);

    for (size_t row = 0; row < stride; row++)
        weight[row] = rows->weight[row] * (1 - rows->target[row]);
    link->loss += kernels->logistic(link->eta, ones, 0, weight, stride, residual, curvature);

    for (size_t row = 0; row < stride; row++) {
        link->residual[row] += residual[row];
        link->curvature[row] += curvature[row];
    }
}

static void derive_many_classes(Link *link, const Problem *problem, const Rows *rows)
{
    size_t equations = problem->equations, classes = problem->class_count, stride = rows->stride;
    size_t first = classes - equations; // the class of equation 0
    double *own_class = link->spare, *log_totals = own_class + stride;
    double *probability = link->cross_factor - first * stride;
    link_classes(problem, rows, own_class);
    softmax(link->eta, equations, classes, stride, probability, log_totals);
    ClassRows class_rows = {classes,     equations,  stride,    link->eta,
                            probability, log_totals, own_class, rows->weight};
    link->loss = kernels->many_classes(&class_rows, link->residual, link->curvature);
    for (size_t row = 0; row < stride; row++)
        link->cross_scale[row] = -rows->weight[row];
}

static void derive(Link *link, const Problem *problem, const Rows *rows)
{
    if (problem->layout->has_trials)
        derive_trials(link, rows);
    else if (problem->class_count > 2)
        derive_many_classes(link, problem, rows);
    else
        link->loss = kernels->logistic(link->eta, rows->target, (double)problem->classes[1],
                                       rows->weight, rows->stride, link->residual, link->curvature);
}

static double log_factorial(double n)
{
    int sign; // lgamma would write it to a global, which threads cannot share
    return lgamma_r(n + 1, &sign);
}

static double entropy(double share)
{
    if (share <= 0 || share >= 1)
        return 0;
    return -share * log(share) - (1 - share) * log1p(-share);
}

// With trials, as in R: the binomial coefficient, and the loss at each row's own share.
static void add_constants(LikelihoodConstants *total, const RowLayout *layout, const Rows *rows)
{
    if (!layout->has_trials)
        return;
    for (size_t row = 0; row < rows->count; row++) {
        double trials = rows->trials[row], successes = trials * rows->target[row];
        double log_ways =
            log_factorial(trials) - log_factorial(successes) - log_factorial(trials - successes);
        dd_accumulate(&total->log_factor, dd(rows->weight[row] / trials * log_ways));
        dd_accumulate(&total->saturated_loss, dd(rows->weight[row] * entropy(rows->target[row])));
    }
}

static double null_bias(const Problem *problem, size_t equation)
{
    size_t place = problem->class_count - problem->equations + equation;
    return log(class_weight(problem, place) / class_weight(problem, 0));
}

static double null_loss(const Problem *problem)
{
    double loss = 0;
    for (size_t place = 0; place < problem->class_count; place++) {
        double weight = class_weight(problem, place);
        double probability = problem->has_bias ? weight / sums_weight(problem->sums)
                                               : 1 / (double)problem->class_count;
        loss -= weight * log(probability);
    }
    return loss;
}

// p (1 - p) is at most a quarter; for many classes the bound is Boehning's (1992).
static double greatest_curvature(const Problem *problem)
{
    return problem->class_count == 2 ? 0.25 : 0.5;
}

const Family logistic_family = {
    .name = "logistic",
    .title = "Logistic",
    .has_classes = true,
    .mean = logistic,
    .derive = derive,
    .add_constants = add_constants,
    .null_bias = null_bias,
    .null_loss = null_loss,
    .greatest_curvature = greatest_curvature,
    .fit = likelihood_fit,
};
