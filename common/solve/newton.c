// Steps are cut back until the loss falls. The fit has converged when no row's linear predictor
// moves; separation.c watches the same steps for signs that it never will.
#include "solve/newton.h"

#include "base/memory.h"
#include "solve/drift.h"
#include "solve/separation.h"

enum {
    MOST_ITERATIONS = 200,
    MOST_ROUGH_ITERATIONS = 12,
    MOST_RETREATS = 60, // halving so often leaves no bit of a step
};

// All are changes in a row's linear predictor. Each whole step squares the error that is left: so
// after one of 3e-5 it is 1e-9, and the last step, which needs no pass, makes it 1e-18.
static const double last_change = 3e-5;
static const double negligible_change = 1e-8; // a step this small can itself be the last
static const double rough_change = 0.1;       // leaves an error below that of a thinned sample

bool has_large_offset(const Sums *sums, size_t column)
{
    double deviation = sums_deviation(sums, column);
    return deviation > 0 && pow(sums_mean(sums, column) / deviation, 2) > ILL_CONDITIONED;
}

void newton_init(Newton *newton, Passes *passes, const Selection *selection, const double *start)
{
    const Problem *problem = passes->problem;
    size_t size = coefficient_count(problem);
    newton_free(newton);
    *newton = (Newton){.passes = passes,
                       .problem = problem,
                       .selection = selection,
                       .thinning = 1,
                       .exact = selection->gram.condition > ILL_CONDITIONED,
                       .size = size,
                       .b = NEW(double, size),
                       .step = NEW(double, size),
                       .trial = NEW(double, size),
                       .reach = column_reaches(problem)};
    for (size_t i = 0; i < selection->count; i++) {
        size_t number = selection->index[i];
        newton->b[number] = isfinite(start[number]) ? start[number] : 0;
        if (has_large_offset(problem->sums, number % problem->layout->columns))
            newton->exact = true;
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
    *newton = (Newton){0};
}

static bool is_singular(const Newton *newton)
{
    return newton->factor.rank < newton->selection->count;
}

static bool sum_at_trial(Newton *newton, bool has_stepped, Error *error)
{
    Query query = {.b = newton->trial,
                   .step = has_stepped ? newton->step : NULL,
                   .matrix = MATRIX_HESSIAN,
                   .exact = newton->exact,
                   .thinning = newton->thinning};
    if (!passes_run(newton->passes, &query, &newton->pass, error))
        return false;
    if (has_equation_for_each_class(newton->problem))
        pass_balance(&newton->pass);
    return true;
}

bool newton_try(Newton *newton, const double *direction, double length, Error *error)
{
    const Selection *selection = newton->selection;
    for (size_t i = 0; i < newton->size; i++) {
        newton->step[i] = direction ? length * direction[i] : 0;
        newton->trial[i] = newton->b[i] + newton->step[i];
    }
    for (;;) {
        if (!sum_at_trial(newton, direction != NULL, error))
            return false;
        if (newton->penalty || newton->pass.step.effect.overshoot > 1)
            return true;
        cholesky_factor(&newton->factor, pass_matrix(&newton->pass), NULL, selection->index,
                        selection->count);
        bool doubles_suffice = !is_singular(newton) && newton->factor.condition <= ILL_CONDITIONED;
        if (newton->exact || doubles_suffice)
            return true;
        newton->exact = true;
    }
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
    double loss = newton->pass.loss.hi;
    if (newton->firth_strength > 0)
        return loss - newton->firth_strength * newton->factor.log_determinant / 2;
    if (newton->penalty)
        return loss + penalty_at(newton->penalty, newton->trial);
    return loss;
}

double newton_change_bound(const Newton *newton, const double *direction)
{
    double bound = 0;
    for (size_t i = 0; i < newton->size; i++)
        bound += fabs(direction[i]) * newton->reach[i % newton->problem->layout->columns];
    return bound;
}

double newton_merit_rounding(const Newton *newton)
{
    double loss = fabs(newton->pass.loss.hi);
    double of_sum = 1e-12 * loss; // of a few thousand rows at a time, in doubles

    // Exact sums are used where coefficients cancel, by the root of the condition. That is not
    // known under a penalty, and is taken for that of a timestamp.
    double condition = newton->penalty ? 1e10 : newton->factor.condition;
    if (newton->exact)
        return of_sum + 1e-15 * (sqrt(condition) * (1 + loss));

    // A determinant from sums in doubles loses the condition itself.
    return of_sum + 1e-15 * (newton->firth_strength * condition);
}

double newton_curb(double overshoot)
{
    // To half of what is harmless; but an overflow must not end the search at once.
    return fmax(0.5 / overshoot, 1e-6);
}

static bool may_meet_separation(const Newton *newton)
{
    return newton->problem->layout->family->has_classes && !newton->penalty &&
           newton->firth_strength == 0 && !newton->problem->wanted;
}

bool newton_search(Newton *newton, const double *direction, double *length, Error *error)
{
    double allowed = newton_merit(newton) + newton_merit_rounding(newton);
    *length = 1;
    for (size_t retreats = 0; retreats < MOST_RETREATS; retreats++) {
        if (!newton_try(newton, direction, *length, error))
            return false;
        if (may_meet_separation(newton) && !separation_examine_step(newton, error))
            return false;

        // A rare level's rows can be thrown far out while the loss of the rest still falls.
        double overshoot = newton->pass.step.effect.overshoot;
        bool is_solvable = newton->penalty || !is_singular(newton);
        bool is_good = !(overshoot > 1) && is_solvable && newton_merit(newton) <= allowed;
        if (is_good || newton->separating) {
            memcpy(newton->b, newton->trial, newton->size * sizeof *newton->b);
            return true;
        }
        *length *= overshoot > 1 ? newton_curb(overshoot) : 0.5;
    }
    return fail_to_converge(newton, error);
}

static bool find_plain_direction(const Newton *newton, double *direction)
{
    DoubleDouble *step = NEW(DoubleDouble, newton->size);
    cholesky_solve(&newton->factor, newton->pass.gradient, step);
    for (size_t i = 0; i < newton->size; i++)
        direction[i] = step[i].hi;
    free(step);
    return !is_singular(newton);
}

// To the minimum of the penalty plus the quadratic that fits the loss at b.
static bool find_penalised_direction(Newton *newton, double *direction)
{
    const Triangle *hessian = pass_matrix(&newton->pass);
    DoubleDouble *b = NEW(DoubleDouble, 2 * newton->size), *target = b + newton->size;
    for (size_t i = 0; i < newton->size; i++)
        b[i] = dd(newton->b[i]);
    triangle_multiply(hessian, b, target);
    kernels->dd_add_all(newton->pass.gradient, target, newton->size);
    bool found = penalty_minimise(newton->penalty, hessian, target, newton->selection, b);
    for (size_t i = 0; i < newton->size; i++)
        direction[i] = dd_subtract(b[i], dd(newton->b[i])).hi;
    free(b);
    return found;
}

// Whether the whole step just taken leaves only a last one to take.
static bool has_settled(const Newton *newton)
{
    double change = newton->pass.step.effect.change;
    if (newton->purpose == NEWTON_ROUGH)
        return change < rough_change || newton->iterations >= MOST_ROUGH_ITERATIONS;
    return change < last_change;
}

static size_t iteration_limit(const Newton *newton)
{
    size_t asked = newton->problem->method.iterations;
    if (newton->purpose == NEWTON_FIT && asked)
        return asked;
    return newton->problem->wanted ? MOST_DRIFTING_STEPS : MOST_ITERATIONS;
}

static bool only_unwanted_drift(const Newton *newton, const double *direction)
{
    if (!newton->problem->wanted || newton->purpose != NEWTON_FIT ||
        newton->pass.step.effect.change < rough_change)
        return false;
    return wanted_have_settled(newton->problem,
                               &(NextStep){direction, newton->pass.gradient, &newton->factor});
}

static bool iterate(Newton *newton, double *direction, Error *error)
{
    const Problem *problem = newton->problem;
    bool settled = false;
    if (!newton_try(newton, NULL, 0, error))
        return false;
    while (!newton->separating) {
        if (newton->purpose == NEWTON_FIT)
            report_iteration(problem, newton->iterations,
                             newton_merit(newton) / sums_weight(problem->sums));
        bool found = newton->penalty ? find_penalised_direction(newton, direction)
                                     : find_plain_direction(newton, direction);
        if (!found)
            return fail_to_converge(newton, error);
        if (settled || newton_change_bound(newton, direction) < negligible_change) {
            for (size_t i = 0; i < newton->size; i++)
                newton->b[i] += direction[i];
            return true;
        }
        if (only_unwanted_drift(newton, direction))
            return true;
        if (may_meet_separation(newton) && separation_shows_as_drift(newton, direction))
            return true;
        if (newton->iterations == iteration_limit(newton))
            return fail_to_converge(newton, error);

        double length;
        if (!newton_search(newton, direction, &length, error))
            return false;
        newton->iterations++;
        settled = length == 1 && has_settled(newton);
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
