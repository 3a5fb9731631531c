// With a rate, the textbook's b -= rate * gradient. Without one, the same on standardised columns
// with the step 1/L, and momentum that restarts when it points uphill (Nesterov, 1983;
// O'Donoghue and Candes, 2015).
#include "solve/descent.h"

#include "base/memory.h"
#include "base/random.h"

enum { TEXTBOOK_ITERATIONS = 1000, MOST_ITERATIONS = 100000 };

typedef struct {
    const Problem *problem;
    const Selection *selection;
    const Objective *objective;
    size_t size;
    double *b, *gradient, loss;
    double *mean, *scale; // of each column
} Descent;

static bool evaluate(Descent *descent, size_t iteration, Error *error)
{
    if (!descent->objective->at(descent->objective, descent->b, &descent->loss, descent->gradient,
                                error))
        return false;
    if (!isfinite(descent->loss) && descent->problem->method.rate > 0)
        return fail_because(error, REASON_DESCENT_DIVERGED, "gradient descent diverged at step %zu",
                            iteration);
    report_iteration(descent->problem, iteration, descent->loss);
    return true;
}

static bool descend_by_the_book(Descent *descent, Fit *fit, Error *error)
{
    const Method *method = &descent->problem->method;
    const Selection *selection = descent->selection;
    size_t steps = iterations_or(method, TEXTBOOK_ITERATIONS);
    if (!evaluate(descent, 0, error))
        return false;
    // Rounding moves the loss by far less than this share of where it began.
    const double noise = 1e-9 * descent->loss;
    while (fit->iterations < steps) {
        double before = descent->loss;
        for (size_t i = 0; i < selection->count; i++)
            descent->b[selection->index[i]] -=
                method->rate * descent->gradient[selection->index[i]];
        fit->iterations++;
        if (!evaluate(descent, fit->iterations, error))
            return false;
        fit->overshoots = fit->overshoots || descent->loss > before + noise;
    }
    return true;
}

static void standardise(Descent *descent)
{
    const Problem *problem = descent->problem;
    const Sums *sums = problem->sums;
    for (size_t j = 0; j < problem->layout->columns; j++) {
        bool centred = problem->has_bias && j != BIAS_COLUMN;
        descent->mean[j] = centred ? sums_mean(sums, j) : 0;
        descent->scale[j] = centred ? sums_deviation(sums, j) : sums_root_mean_square(sums, j);
    }
}

// From coefficients of the standardised columns, listed as the selection is, to raw ones.
static void to_raw(const Descent *descent, const double *theta, double *b)
{
    size_t width = descent->problem->layout->columns;
    memset(b, 0, descent->size * sizeof *b);
    for (size_t i = 0; i < descent->selection->count; i++) {
        size_t own = descent->selection->index[i], column = own % width;
        b[own] += theta[i] / descent->scale[column];
        b[own - column] -= descent->mean[column] * theta[i] / descent->scale[column];
    }
}

// The gradient in standardised terms; returns its length.
static double from_raw(const Descent *descent, const double *gradient, double *out)
{
    size_t width = descent->problem->layout->columns;
    double squares = 0;
    for (size_t i = 0; i < descent->selection->count; i++) {
        size_t own = descent->selection->index[i], column = own % width;
        out[i] = (gradient[own] - descent->mean[column] * gradient[own - column]) /
                 descent->scale[column];
        squares += out[i] * out[i];
    }
    return sqrt(squares);
}

// The largest eigenvalue of the standardised X'WX / sum(W), by power iteration.
static double largest_eigenvalue(Descent *descent, double *vector)
{
    enum { ROUNDS = 50 };
    const Sums *sums = descent->problem->sums;
    size_t width = descent->problem->layout->columns;
    DoubleDouble *x = NEW(DoubleDouble, 2 * width), *product = x + width;
    Random random = {1};
    double length = 1;
    for (size_t i = 0; i < descent->selection->count; i++)
        vector[i] = random_uniform(&random);
    for (int round = 0; round < ROUNDS; round++) {
        to_raw(descent, vector, descent->b);
        for (size_t first = 0; first < descent->size; first += width) {
            for (size_t j = 0; j < width; j++)
                x[j] = dd(descent->b[first + j] / length);
            triangle_multiply(sums_gram(sums), x, product);
            for (size_t j = 0; j < width; j++)
                descent->gradient[first + j] = product[j].hi / sums_weight(sums);
        }
        length = from_raw(descent, descent->gradient, vector);
    }
    free(x);
    return length;
}

// Moves `theta` a step down from `ahead`, and sets `ahead` beyond it again. `run` counts the steps
// since the momentum last pointed uphill.
static void take_momentum_step(double *theta, double *ahead, const double *slope, size_t count,
                               double step, double *run)
{
    double uphill = 0;
    for (size_t i = 0; i < count; i++)
        uphill += slope[i] * (ahead[i] - step * slope[i] - theta[i]);
    *run = uphill > 0 ? 0 : *run + 1;
    double momentum = *run / (*run + 3);
    for (size_t i = 0; i < count; i++) {
        double next = ahead[i] - step * slope[i];
        ahead[i] = next + momentum * (next - theta[i]);
        theta[i] = next;
    }
}

static bool descend_with_momentum(Descent *descent, Fit *fit, Error *error)
{
    enum { PATIENCE = 1000 };
    const double safety = 1.1; // power iteration comes at the eigenvalue from below
    const double loss_rounding = 1e-9;
    const double flat_enough = 1e-12; // of the residuals' size: near the gradient's own rounding

    const Problem *problem = descent->problem;
    size_t count = descent->selection->count;
    size_t limit = iterations_or(&problem->method, MOST_ITERATIONS);
    double *theta = NEW(double, 3 * count), *ahead = theta + count, *slope = ahead + count;
    standardise(descent);
    double class_weights[MOST_CLASSES];
    TargetTotals totals = target_totals(problem, class_weights);
    double curvature = problem->layout->family->greatest_curvature(&totals);
    double step = 1 / (safety * curvature * largest_eigenvalue(descent, slope));

    double *restart = NEW(double, count), restart_loss = INFINITY; // where the momentum last began
    double run = 0, least_slope = INFINITY;
    size_t least_at = 0;
    bool ok;
    for (;;) {
        to_raw(descent, ahead, descent->b);
        ok = evaluate(descent, fit->iterations, error);
        if (!ok)
            break;
        // The curvature of some families has no bound, so the step may prove too long.
        if (!(descent->loss <= restart_loss * (1 + loss_rounding)) && fit->iterations &&
            fit->iterations < limit) {
            memcpy(theta, restart, count * sizeof *theta);
            memcpy(ahead, restart, count * sizeof *ahead);
            step /= 2;
            run = 0;
            fit->iterations++;
            continue;
        }
        if (run == 0) {
            memcpy(restart, ahead, count * sizeof *restart);
            restart_loss = descent->loss;
        }
        double length = from_raw(descent, descent->gradient, slope);
        if (length < least_slope) {
            least_slope = length;
            least_at = fit->iterations;
        }
        bool stalled = fit->iterations > 2 * least_at + PATIENCE; // on the floor that rounding sets
        if (length <= flat_enough * sqrt(descent->loss) || stalled || fit->iterations == limit)
            break;
        take_momentum_step(theta, ahead, slope, count, step, &run);
        fit->iterations++;
    }
    free(restart);
    free(theta);
    return ok;
}

bool descend_gradient(const Objective *objective, const Selection *selection, Fit *fit,
                      Error *error)
{
    const Problem *problem = objective->problem;
    size_t width = problem->layout->columns, size = coefficient_count(problem);
    Descent descent = {.problem = problem,
                       .selection = selection,
                       .objective = objective,
                       .size = size,
                       .b = NEW(double, size),
                       .gradient = NEW(double, size),
                       .mean = NEW(double, width),
                       .scale = NEW(double, width)};
    fit->kind = FIT_GRADIENT_DESCENT;
    fit->iterative = true;
    bool ok = problem->method.rate > 0 ? descend_by_the_book(&descent, fit, error)
                                       : descend_with_momentum(&descent, fit, error);
    fit_set_estimates(fit, problem, descent.b);
    free(descent.b);
    free(descent.gradient);
    free(descent.mean);
    free(descent.scale);
    return ok;
}

bool descent_has_converged(const Cholesky *hessian, const DoubleDouble *gradient, double loss_scale)
{
    const double loss_rounding = 1e-14;
    DoubleDouble *standardised = NEW(DoubleDouble, hessian->count);
    cholesky_forward(hessian, gradient, standardised);
    double gain = kernels->dd_dot(standardised, standardised, hessian->count).hi;
    free(standardised);
    return gain <= loss_rounding * loss_scale;
}
