// Steps are cut back until the loss falls. What a step does to each row's log-odds tells both
// convergence and separation: the fit has converged when no row moves, and has no maximum if some
// direction costs no row anything (Albert and Anderson, 1984).
#include "fit/newton.h"

#include "base/memory.h"

enum { MOST_ITERATIONS = 200, MOST_ROUGH_ITERATIONS = 12, MOST_RETREATS = 60 };

// In log-odds. A step this small leaves an error of its square, and one more step is taken.
static const double last_change = 3e-5, rough_change = 0.1, negligible_change = 1e-8;

void newton_init(Newton *newton, const Problem *problem, const Selection *selection,
                 const double *start)
{
    size_t size = equation_count(problem) * problem->shape->columns;
    *newton = (Newton){.problem = problem,
                       .selection = selection,
                       .thinning = 1,
                       .exact = selection->gram.condition > ILL_CONDITIONED,
                       .size = size,
                       .b = NEW(double, size),
                       .step = NEW(double, size),
                       .trial = NEW(double, size),
                       .reach = column_reaches(problem)};
    for (size_t i = 0; i < selection->count; i++) {
        size_t own = selection->index[i], column = own % problem->shape->columns;
        newton->b[own] = isfinite(start[own]) ? start[own] : 0;
        // A penalised fit has no factor to tell the condition, but large offsets are the usual
        // cause.
        double deviation = sums_deviation(problem->sums, column);
        newton->exact |=
            deviation > 0 && pow(sums_mean(problem->sums, column) / deviation, 2) > ILL_CONDITIONED;
    }
}

void newton_free(Newton *newton)
{
    free(newton->b);
    free(newton->step);
    free(newton->trial);
    free(newton->reach);
    free(newton->separating);
    pass_free(&newton->pass);
    cholesky_free(&newton->factor);
}

static bool run_pass(Newton *newton, const Query *query, Pass *pass, Error *error)
{
    const Evaluator *evaluator = &newton->problem->evaluator;
    newton->pass_failed = !evaluator->run(evaluator->context, query, pass, error);
    if (!newton->pass_failed && pass->equations == newton->problem->class_count)
        pass_balance(pass);
    return !newton->pass_failed;
}

bool newton_try(Newton *newton, const double *direction, double length, Error *error)
{
    const Selection *selection = newton->selection;
    for (size_t i = 0; i < newton->size; i++) {
        newton->step[i] = direction ? length * direction[i] : 0;
        newton->trial[i] = newton->b[i] + newton->step[i];
    }
    for (;; newton->exact = true) {
        Query query = {.b = newton->trial,
                       .step = direction ? newton->step : NULL,
                       .hessian = true,
                       .exact = newton->exact,
                       .thinning = newton->thinning};
        if (!run_pass(newton, &query, &newton->pass, error))
            return false;
        if (newton->penalty || newton->pass.effect.overshoot > 1)
            return true;
        cholesky_factor(&newton->factor, pass_hessian(&newton->pass), NULL, selection->index,
                        selection->count);
        if (newton->exact || (newton->factor.rank == selection->count &&
                              newton->factor.condition <= ILL_CONDITIONED))
            return true;
    }
}

// The next length to try, or 0 if the point last tried is safe and no worse than it must be.
static double retreat(const Newton *newton, double length, double merit, double allowed)
{
    // A rare level's rows can be thrown far out while the loss of the rest still falls.
    double overshoot = newton->pass.effect.overshoot;
    if (overshoot > 1)
        return length * fmax(0.5 / overshoot, 1e-6);
    bool singular = !newton->penalty && newton->factor.rank < newton->selection->count;
    return merit <= allowed && !singular ? 0 : length / 2;
}

bool fail_to_converge(const Newton *newton, Error *error)
{
    return fail(
        error,
        "the fit had not converged after %zu iterations\n"
        "Some columns may be nearly collinear: centre them, drop one, or add a penalty with --l2.",
        newton->iterations);
}

double newton_merit(const Newton *newton)
{
    if (newton->firth)
        return newton->pass.loss.hi - newton->factor.log_determinant / 2;
    return newton->pass.loss.hi +
           (newton->penalty ? penalty_of(newton->penalty, newton->trial) : 0);
}

// To the minimum of the quadratic that fits the loss at b, with the penalty added.
static bool find_direction(Newton *newton, double *direction)
{
    Wide *b = NEW(Wide, 2 * newton->size), *target = b + newton->size;
    bool found = true;
    if (newton->penalty) {
        const Triangle *hessian = pass_hessian(&newton->pass);
        for (size_t i = 0; i < newton->size; i++)
            b[i] = wide(newton->b[i]);
        triangle_multiply(hessian, b, target);
        kernels->wide_add_all(newton->pass.gradient, target, newton->size);
        found = penalty_minimise(newton->penalty, hessian, target, newton->selection, b);
    } else {
        found = newton->factor.rank == newton->selection->count;
        cholesky_solve(&newton->factor, newton->pass.gradient, b);
    }
    for (size_t i = 0; i < newton->size; i++)
        direction[i] = newton->penalty ? wide_subtract(b[i], wide(newton->b[i])).hi : b[i].hi;
    free(b);
    return found;
}

// No row's log-odds can move further than this.
static double change_bound(const Newton *newton, const double *direction)
{
    double bound = 0;
    for (size_t i = 0; i < newton->size; i++)
        bound += fabs(direction[i]) * newton->reach[i % newton->problem->shape->columns];
    return bound;
}

static void name_separating(Newton *newton, const double *direction)
{
    size_t width = newton->problem->shape->columns;
    newton->separating = NEW(bool, width);
    for (size_t i = 0; i < newton->size; i++)
        newton->separating[i % width] |= direction[i] != 0;
}

// Judged by each row's own scale, so that one vast value cannot hide the other rows' losses.
static bool certify(Newton *newton, const double *direction, Error *error)
{
    Query query = {.b = newton->trial,
                   .step = direction,
                   .certify = true,
                   .exact = newton->exact,
                   .thinning = 1};
    Pass test = {0};
    bool ok = run_pass(newton, &query, &test, error);
    if (ok && !test.losers && test.effect.most_gain > 0.1 &&
        test.effect.least_gain >= -1e-9 * test.effect.most_gain)
        name_separating(newton, direction);
    pass_free(&test);
    return ok;
}

// The last step, without the parts that are dying away.
static void find_lasting_part(const Newton *newton, double *lasting)
{
    for (size_t i = 0; i < newton->size; i++) {
        double reach = fabs(newton->step[i]) * newton->reach[i % newton->problem->shape->columns];
        lasting[i] = reach < 1e-3 * newton->pass.effect.most_gain ? 0 : newton->step[i];
    }
}

static bool look_for_separation(Newton *newton, Error *error)
{
    const StepEffect *effect = &newton->pass.effect;
    if (effect->right == newton->pass.contests && !newton->problem->shape->offset)
        name_separating(newton, newton->trial);
    else if (effect->right == newton->pass.contests && !certify(newton, newton->trial, error))
        return false;
    if (newton->separating || effect->most_gain < 0.25 ||
        effect->least_gain < -1e-4 * effect->most_gain)
        return true;
    double *lasting = NEW(double, newton->size);
    find_lasting_part(newton, lasting);
    bool ok = certify(newton, lasting, error);
    free(lasting);
    return ok;
}

bool newton_search(Newton *newton, const double *direction, double *length, Error *error)
{
    // The merit's own rounding, which grows with the condition, must not turn down a good step.
    double condition = newton->penalty ? 1e10 : newton->factor.condition;
    double allowed = newton_merit(newton) + 1e-12 * newton->pass.loss.hi +
                     1e-15 * (newton->exact ? sqrt(condition) * (1 + newton->pass.loss.hi)
                                            : newton->firth * condition);
    *length = 1;
    for (size_t retreats = 0; retreats < MOST_RETREATS; retreats++) {
        if (!newton_try(newton, direction, *length, error) ||
            (!newton->penalty && !newton->firth && !look_for_separation(newton, error)))
            return false;
        double shorter = retreat(newton, *length, newton_merit(newton), allowed);
        if (shorter == 0 || newton->separating) {
            memcpy(newton->b, newton->trial, newton->size * sizeof *newton->b);
            return true;
        }
        *length = shorter;
    }
    return fail_to_converge(newton, error);
}

// Coefficients that keep moving when the loss no longer can are held by no row that counts: the
// classes are separated to within rounding, though no one step may show it.
static void watch_for_drift(Newton *newton, const double *direction, size_t *drifting)
{
    enum { PATIENCE = 25 }; // an outlier of 1e18 holds the other rows still for fewer steps
    double gain = 0;
    for (size_t i = 0; i < newton->size; i++)
        gain += direction[i] * newton->pass.gradient[i].hi;
    *drifting =
        gain < 1e-13 * (sums_weight(newton->problem->sums) / (double)newton->problem->sums->rows)
            ? *drifting + 1
            : 0;
    if (*drifting < PATIENCE || newton->penalty)
        return;
    double *lasting = NEW(double, newton->size);
    find_lasting_part(newton, lasting);
    name_separating(newton, lasting);
    free(lasting);
}

static bool iterate(Newton *newton, double *direction, Error *error)
{
    bool rough = newton->rough, settled = false;
    size_t limit = newton->problem->method.iterations ? newton->problem->method.iterations
                                                      : MOST_ITERATIONS,
           drifting = 0;
    if (!newton_try(newton, NULL, 0, error))
        return false;
    while (!newton->separating) {
        if (!rough)
            report_iteration(newton->problem, newton->iterations,
                             newton_merit(newton) / sums_weight(newton->problem->sums));
        if (!find_direction(newton, direction))
            return fail_to_converge(newton, error);
        if (settled || change_bound(newton, direction) < negligible_change) {
            for (size_t i = 0; i < newton->size; i++)
                newton->b[i] += direction[i];
            return true;
        }
        watch_for_drift(newton, direction, &drifting);
        if (newton->separating)
            break;
        if (!rough && newton->iterations == limit)
            return fail_to_converge(newton, error);
        double length;
        if (!newton_search(newton, direction, &length, error))
            return false;
        newton->iterations++;
        settled =
            length == 1 && (newton->pass.effect.change < (rough ? rough_change : last_change) ||
                            (rough && newton->iterations >= MOST_ROUGH_ITERATIONS));
    }
    return true;
}

bool newton_run(Newton *newton, Error *error)
{
    double *direction = NEW(double, newton->size);
    bool ok = iterate(newton, direction, error);
    free(direction);
    return ok;
}
