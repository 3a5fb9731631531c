// Steps are cut back until the loss falls. What a step does to each row's log-odds tells both
// convergence and separation: the maximum is finite if no row moves by as much as 1/2, and is
// not if some direction costs no row anything (Albert and Anderson, 1984).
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
                       .trial = NEW(double, size)};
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
    free(newton->separating);
    pass_free(&newton->pass);
    cholesky_free(&newton->factor);
}

static bool run_pass(Newton *newton, const Query *query, Pass *pass, Error *error)
{
    const Evaluator *evaluator = &newton->problem->evaluator;
    newton->pass_failed = !evaluator->run(evaluator->context, query, pass, error);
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

double newton_retreat(const Newton *newton, double length, double merit, double allowed)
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

static double merit_of(const Newton *newton)
{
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
static double change_bound(const Newton *newton, const double *direction, const double *reach)
{
    double bound = 0;
    for (size_t i = 0; i < newton->size; i++)
        bound += fabs(direction[i]) * reach[i % newton->problem->shape->columns];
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
static bool look_for_separation(Newton *newton, const double *reach, Error *error)
{
    const Problem *problem = newton->problem;
    const StepEffect *effect = &newton->pass.effect;
    if (effect->right == newton->pass.contests && !problem->shape->offset) {
        name_separating(newton, newton->trial);
        return true;
    }
    if (effect->most_gain < 0.25 || effect->least_gain < -1e-4 * effect->most_gain)
        return true;
    double *lasting = COPY_OF(newton->step, newton->size);
    for (size_t i = 0; i < newton->size; i++)
        if (fabs(lasting[i]) * reach[i % problem->shape->columns] < 1e-3 * effect->most_gain)
            lasting[i] = 0;
    Query query = {.b = newton->trial,
                   .step = lasting,
                   .certify = true,
                   .exact = newton->exact,
                   .thinning = 1};
    Pass test = {0};
    bool ok = run_pass(newton, &query, &test, error);
    if (ok && !test.losers && test.effect.most_gain > 0.1 &&
        test.effect.least_gain >= -1e-9 * test.effect.most_gain)
        name_separating(newton, lasting);
    pass_free(&test);
    free(lasting);
    return ok;
}

// Moves b along the direction, and says what share of it was taken.
static bool search_line(Newton *newton, const double *direction, const double *reach,
                        double *length, Error *error)
{
    double allowed = merit_of(newton) *
                     (1 + 1e-12 + 1e-16 * (newton->exact ? sqrt(newton->factor.condition) : 0));
    *length = 1;
    for (size_t retreats = 0; retreats < MOST_RETREATS; retreats++) {
        if (!newton_try(newton, direction, *length, error) ||
            (!newton->penalty && !look_for_separation(newton, reach, error)))
            return false;
        double shorter = newton_retreat(newton, *length, merit_of(newton), allowed);
        if (shorter == 0 || newton->separating) {
            memcpy(newton->b, newton->trial, newton->size * sizeof *newton->b);
            return true;
        }
        *length = shorter;
    }
    return fail_to_converge(newton, error);
}

static bool iterate(Newton *newton, double *direction, const double *reach, Error *error)
{
    bool rough = newton->rough, settled = false;
    size_t limit =
        newton->problem->method.iterations ? newton->problem->method.iterations : MOST_ITERATIONS;
    if (!newton_try(newton, NULL, 0, error))
        return false;
    while (!newton->separating) {
        if (!rough)
            report_iteration(newton->problem, newton->iterations,
                             merit_of(newton) / sums_weight(newton->problem->sums));
        if (!find_direction(newton, direction))
            return fail_to_converge(newton, error);
        if (settled || change_bound(newton, direction, reach) < negligible_change) {
            for (size_t i = 0; i < newton->size; i++)
                newton->b[i] += direction[i];
            return true;
        }
        if (!rough && newton->iterations == limit)
            return fail_to_converge(newton, error);
        double length;
        if (!search_line(newton, direction, reach, &length, error))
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
    double *direction = NEW(double, newton->size), *reach = column_reaches(newton->problem);
    bool ok = iterate(newton, direction, reach, error);
    free(direction);
    free(reach);
    return ok;
}
