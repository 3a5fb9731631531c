// With a rate, the textbook's b -= rate * gradient. Without one, the same on standardised columns
// with the step 1/L, and momentum that restarts when it points uphill (Nesterov, 1983;
// O'Donoghue and Candes, 2015).
#include "fit/descent.h"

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
    if (!descent->objective->at(descent->objective->context, descent->b, &descent->loss,
                                descent->gradient, error))
        return false;
    if (!isfinite(descent->loss))
        return fail(error,
                    "gradient descent diverged at step %zu\n"
                    "Lower --rate, or leave it out to have the columns scaled and the step chosen.",
                    iteration);
    report_iteration(descent->problem, iteration, descent->loss);
    return true;
}

static bool descend_by_the_book(Descent *descent, Fit *fit, Error *error)
{
    const Method *method = &descent->problem->method;
    size_t steps = method->iterations ? method->iterations : TEXTBOOK_ITERATIONS;
    for (; evaluate(descent, fit->iterations, error); fit->iterations++) {
        if (fit->iterations == steps)
            return true;
        for (size_t i = 0; i < descent->selection->count; i++)
            descent->b[descent->selection->index[i]] -=
                method->rate * descent->gradient[descent->selection->index[i]];
    }
    return false;
}

static void standardise(Descent *descent)
{
    const Problem *problem = descent->problem;
    const Sums *sums = problem->sums;
    for (size_t j = 0; j < problem->shape->columns; j++) {
        bool centred = problem->has_bias && j != BIAS_COLUMN;
        descent->mean[j] = centred ? sums_mean(sums, j) : 0;
        descent->scale[j] = centred ? sums_deviation(sums, j)
                                    : sqrt(triangle_at(&sums->gram, j, j)->hi / sums_weight(sums));
    }
}

// From coefficients of the standardised columns, listed as the selection is, to raw ones.
static void to_raw(const Descent *descent, const double *theta, double *b)
{
    size_t width = descent->problem->shape->columns;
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
    size_t width = descent->problem->shape->columns;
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
    size_t width = descent->problem->shape->columns;
    Wide *x = NEW(Wide, 2 * width), *product = x + width;
    Random random = {1};
    double length = 1;
    for (size_t i = 0; i < descent->selection->count; i++)
        vector[i] = random_uniform(&random);
    for (int round = 0; round < ROUNDS; round++) {
        to_raw(descent, vector, descent->b);
        for (size_t first = 0; first < descent->size; first += width) {
            for (size_t j = 0; j < width; j++)
                x[j] = wide(descent->b[first + j] / length);
            triangle_multiply(&sums->gram, x, product);
            for (size_t j = 0; j < width; j++)
                descent->gradient[first + j] = product[j].hi / sums_weight(sums);
        }
        length = from_raw(descent, descent->gradient, vector);
    }
    free(x);
    return length;
}

static bool descend_with_momentum(Descent *descent, Fit *fit, Error *error)
{
    size_t count = descent->selection->count, limit = descent->problem->method.iterations;
    double *theta = NEW(double, 3 * count), *ahead = theta + count, *slope = ahead + count;
    standardise(descent);
    double step = 1 / (1.1 * descent->objective->curvature * largest_eigenvalue(descent, slope));
    double run = 0, least = INFINITY;
    size_t least_at = 0;
    bool ok;
    for (;; fit->iterations++) {
        to_raw(descent, ahead, descent->b);
        ok = evaluate(descent, fit->iterations, error);
        double length = from_raw(descent, descent->gradient, slope), uphill = 0;

        least_at = length < least ? fit->iterations : least_at;
        least = fmin(least, length);
        bool stalled = fit->iterations > 2 * least_at + 1000; // on the floor that rounding sets
        if (!ok || length <= 1e-12 * sqrt(descent->loss) || stalled ||
            fit->iterations == (limit ? limit : MOST_ITERATIONS))
            break;
        for (size_t i = 0; i < count; i++)
            uphill += slope[i] * (ahead[i] - step * slope[i] - theta[i]);
        run = uphill > 0 ? 0 : run + 1;
        for (size_t i = 0; i < count; i++) {
            double next = ahead[i] - step * slope[i];
            ahead[i] = next + run / (run + 3) * (next - theta[i]);
            theta[i] = next;
        }
    }
    free(theta);
    return ok;
}

bool descend_gradient(const Problem *problem, const Selection *selection,
                      const Objective *objective, Fit *fit, Error *error)
{
    size_t width = problem->shape->columns, size = fit->equations * width;
    double *memory = NEW(double, 2 * size + 2 * width);
    Descent descent = {problem,
                       selection,
                       objective,
                       size,
                       memory,
                       memory + size,
                       0,
                       memory + 2 * size,
                       memory + 2 * size + width};
    fit->method = "gradient-descent";
    fit->iterative = true;
    bool ok = (problem->method.rate > 0 ? descend_by_the_book : descend_with_momentum)(&descent,
                                                                                       fit, error);
    for (size_t i = 0; i < selection->count; i++)
        fit->estimate[selection->index[i]] = descent.b[selection->index[i]];
    free(memory);
    return ok;
}
