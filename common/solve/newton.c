// Steps are cut back until the merit falls. The fit has converged when no row's linear predictor
// moves; separation.c watches the same steps for signs that it never will.
#include "solve/newton.h"

#include "base/memory.h"
#include "solve/separation.h"

enum {
    MOST_ITERATIONS = 200,
    MOST_SECANT_ITERATIONS = 500,
    MOST_START_ITERATIONS = 12,
    MOST_RETREATS = 60, // halving so often leaves no bit of a step
};

// Changes in a row's linear predictor.
static const double negligible_change = 1e-8; // a step this small can itself be the last
static const double rough_change = 0.1;       // leaves an error below that of a thinned sample
static const double short_change = 10;

bool newton_open(Newton *newton, const Problem *problem, Fit *fit, Error *error)
{
    size_t size = coefficient_count(problem);
    *newton = (Newton){.problem = problem,
                       .size = size,
                       .reach = column_reaches(problem),
                       .b = NEW(double, size),
                       .direction = NEW(double, size),
                       .step = NEW(double, size),
                       .trial = NEW(double, size)};
    passes_init(&newton->passes, problem);
    return hessian_open(&newton->hessian, problem, fit, error);
}

void newton_close(Newton *newton)
{
    free(newton->reach);
    free(newton->b);
    free(newton->direction);
    free(newton->step);
    free(newton->trial);
    free(newton->unbounded);
    secants_free(&newton->secants);
    pass_free(&newton->pass);
    hessian_close(&newton->hessian);
    passes_free(&newton->passes);
    *newton = (Newton){0};
}

static bool fail_to_converge(const Newton *newton, Error *error)
{
    return fail_because(error, REASON_NOT_CONVERGED,
                        "the fit had not converged after %zu iterations", newton->iterations);
}

double newton_decrement(const Newton *newton)
{
    DoubleDouble decrement = dd(0);
    for (size_t i = 0; i < newton->size; i++)
        dd_accumulate(&decrement, dd_multiply(dd(newton->direction[i]), newton->pass.gradient[i]));
    return decrement.hi;
}

// Sums the rows at `trial`, to which `step` led, unless that is NULL.
static bool evaluate(Newton *newton, const double *step, Error *error)
{
    const Prior *prior = &newton->job.prior;
    Query query = {.b = newton->trial,
                   .step = step,
                   .matrix = newton->hessian.methods->reads_rows ? MATRIX_NONE : MATRIX_HESSIAN,
                   .exact = newton->hessian.exact,
                   .thinning = newton->job.thinning,
                   .level_weight = newton->job.level_weight};
    if (!passes_run(&newton->passes, &query, &newton->pass, error))
        return false;
    if (step)
        newton->evidence = newton->pass.step;
    newton->merit = newton->pass.loss.hi;
    if (prior->penalty)
        newton->merit += penalty_at(prior->penalty, newton->trial);
    if (prior->value)
        newton->merit += prior->value(prior, newton);
    return true;
}

// From `trial`. It is written over the last direction only if there is one.
static StepOutcome find_direction(Newton *newton, double change, Error *error)
{
    const Prior *prior = &newton->job.prior;
    Hessian *hessian = &newton->hessian;
    // Levels that drift are slow to solve for, but must not be left rough.
    if (newton->job.goal == GOAL_LIMIT && separation_may_be_drifting(newton))
        change = fmin(change, rough_change);
    Quadratic quadratic = {&newton->pass, newton->trial, prior->penalty, newton->job.fixed, change};
    double *direction = NEW(double, newton->size);
    StepOutcome outcome;
    do {
        if (prior->add_gradient && !prior->add_gradient(prior, newton, error))
            outcome = STEP_FAILED;
        else
            outcome = hessian->methods->step(hessian, &quadratic, direction, error);
        if (outcome == STEP_NEEDS_EXACT_SUMS && !evaluate(newton, NULL, error))
            outcome = STEP_FAILED;
    } while (outcome == STEP_NEEDS_EXACT_SUMS);
    if (outcome == STEP_FOUND)
        memcpy(newton->direction, direction, newton->size * sizeof *direction);
    free(direction);
    return outcome;
}

// The merit's own rounding, which must not turn down a good step.
static double merit_rounding(const Newton *newton)
{
    const Prior *prior = &newton->job.prior;
    double loss = fabs(newton->pass.loss.hi);
    double of_sum = 1e-12 * loss; // of a few thousand rows at a time, in doubles
    of_sum += 1e-14 * sums_totals(newton->problem->sums).constants.events.hi; // large counts cancel

    // Exact sums are used where coefficients cancel, by the root of the condition. That is not
    // known under a penalty, and is taken for that of a timestamp.
    double condition = prior->penalty ? 1e10 : newton->hessian.factor->condition;
    if (newton->hessian.exact)
        return of_sum + 1e-15 * (sqrt(condition) * (1 + loss));

    // A determinant from sums in doubles loses the condition itself.
    double of_prior = 1e-15 * sums_unit_weight(newton->problem->sums) * condition;
    return prior->has_hidden_curvature ? of_sum + of_prior : of_sum;
}

// Above 1 where the step has gone too far for some rows, even if the loss of the rest has fallen.
static double overshoot_of(const Newton *newton)
{
    const StepEffect *effect = &newton->evidence.effect;
    if (newton->job.prior.needs_short_steps && effect->change > short_change)
        return fmax(effect->most_gain, -effect->least_gain) / short_change;
    return effect->overshoot;
}

// Moves b along the direction, and finds the next. Says what share of the step was taken.
static bool search(Newton *newton, double *length, Error *error)
{
    const double lost_in_rounding =
        3e-5; // where coefficients cancel, so small a step shows no gain
    double allowed = newton->merit + merit_rounding(newton);
    *length = 1;
    for (size_t retreats = 0; retreats < MOST_RETREATS; retreats++) {
        for (size_t i = 0; i < newton->size; i++) {
            newton->step[i] = *length * newton->direction[i];
            newton->trial[i] = newton->b[i] + newton->step[i];
        }
        if (!evaluate(newton, newton->step, error) || !separation_examine_step(newton, error))
            return false;
        if (newton->unbounded)
            return true;

        double overshoot = overshoot_of(newton), change = newton->evidence.effect.change;
        bool has_gained = newton->merit <= allowed ||
                          (*length == 1 && change < lost_in_rounding && isfinite(newton->merit));
        if (!(overshoot > 1) && has_gained) {
            StepOutcome outcome = find_direction(newton, *length == 1 ? change : INFINITY, error);
            if (outcome != STEP_SINGULAR) {
                memcpy(newton->b, newton->trial, newton->size * sizeof *newton->b);
                return outcome == STEP_FOUND;
            }
        }
        // To half of what is harmless; but an overflow must not end the search at once.
        *length *= overshoot > 1 ? fmax(0.5 / overshoot, 1e-6) : 0.5;
    }
    return fail_to_converge(newton, error);
}

// No row's linear predictor can move further than this along the direction.
static double change_bound(const Newton *newton)
{
    double bound = 0;
    for (size_t i = 0; i < newton->size; i++)
        bound += fabs(newton->direction[i]) * newton->reach[i % newton->problem->layout->columns];
    return bound;
}

// Corrects the direction by what the last steps have shown, and says whether it can be the last.
static bool learn_curvature(Newton *newton)
{
    const Sums *sums = newton->problem->sums;
    const Cholesky *factor = newton->hessian.factor;
    // Far from the maximum, old steps say little about the curvature here.
    secants_update(&newton->secants, newton->step, newton->pass.gradient,
                   newton->evidence.effect.change < 1);
    double left = secants_direction(&newton->secants, &(Metric){factor, 1, 1}, newton->direction);

    // That is the distance left, squared, in standard errors. Rounding b to doubles moves it by
    // 1e-15 of its size, which the condition magnifies.
    double allowed = newton->job.goal == GOAL_VALUE ? 1e-7 : 1e-17;
    return left < allowed * sums_unit_weight(sums) + 1e-30 * factor->condition * sums_weight(sums);
}

// Where the lasso is indifferent between two columns, rows that are fitted to within rounding may
// be all that tells them apart, and those never settle.
static bool wanders_on_the_flat(const Newton *newton)
{
    enum { PATIENCE = 50 };
    const Penalty *penalty = newton->job.prior.penalty;
    return penalty && penalty->sparse && newton->iterations >= PATIENCE &&
           fabs(newton_decrement(newton)) < merit_rounding(newton);
}

// Whether the direction is the last step, which needs no pass. `length` is that of the one before.
static bool has_converged(Newton *newton, double length)
{
    if (newton->job.prior.has_hidden_curvature)
        return learn_curvature(newton);
    double change = length == 1 ? newton->evidence.effect.change : INFINITY;
    if (newton->job.goal == GOAL_VALUE)
        return change < rough_change;
    if (newton->job.goal == GOAL_START)
        return change < rough_change ||
               (length == 1 && newton->iterations >= MOST_START_ITERATIONS);
    return change < newton->hessian.methods->last_change ||
           change_bound(newton) < negligible_change || wanders_on_the_flat(newton);
}

static size_t iteration_limit(const Newton *newton)
{
    size_t usual =
        newton->job.prior.has_hidden_curvature ? MOST_SECANT_ITERATIONS : MOST_ITERATIONS;
    return newton->job.is_reported ? iterations_or(&newton->problem->method, usual) : usual;
}

static void begin(Newton *newton, const NewtonJob *job)
{
    const Selection *selection = &newton->hessian.selection;
    double *start = COPY_OF(job->start, newton->size); // it may be one of our own vectors
    memset(newton->b, 0, newton->size * sizeof *newton->b);
    for (size_t i = 0; i < selection->count; i++) {
        size_t number = selection->index[i];
        newton->b[number] = isfinite(start[number]) ? start[number] : 0;
    }
    free(start);
    memcpy(newton->trial, newton->b, newton->size * sizeof *newton->b);
    memset(newton->step, 0, newton->size * sizeof *newton->step);
    newton->job = *job;
    newton->iterations = newton->drifting_steps = 0;
    newton->evidence = (StepEvidence){0};
    free(newton->unbounded);
    newton->unbounded = NULL;
    secants_free(&newton->secants);
    secants_init(&newton->secants, job->prior.has_hidden_curvature ? newton->size : 0);
}

bool newton_look(Newton *newton, const NewtonJob *job, Error *error)
{
    begin(newton, job);
    if (!evaluate(newton, NULL, error))
        return false;
    StepOutcome outcome =
        isfinite(newton->merit) ? find_direction(newton, INFINITY, error) : STEP_SINGULAR;
    return outcome == STEP_SINGULAR ? fail_to_converge(newton, error) : outcome == STEP_FOUND;
}

bool newton_run(Newton *newton, const NewtonJob *job, Error *error)
{
    const Problem *problem = newton->problem;
    double length = 0;
    if (!newton_look(newton, job, error))
        return false;
    while (!newton->unbounded) {
        if (job->is_reported)
            report_iteration(problem, newton->iterations,
                             newton->merit / sums_weight(problem->sums));
        if (has_converged(newton, length) || separation_shows_as_drift(newton)) {
            for (size_t i = 0; i < newton->size; i++)
                newton->b[i] += newton->direction[i];
            return true;
        }
        if (newton->iterations >= iteration_limit(newton))
            return fail_to_converge(newton, error);
        if (!search(newton, &length, error))
            return false;
        newton->iterations++;
    }
    return true;
}

// It is least squares on the difference of the two linear predictors.
bool newton_imitate(Newton *newton, const double *wanted, const bool *fixed, double *b,
                    Error *error)
{
    Hessian *hessian = &newton->hessian;
    Pass *pass = &newton->pass;
    DoubleDouble *difference = NEW(DoubleDouble, newton->size);
    for (size_t i = 0; i < newton->size; i++)
        difference[i] = dd_subtract(dd(wanted[i]), dd(b[i]));
    StepOutcome outcome = STEP_NEEDS_EXACT_SUMS;
    while (outcome == STEP_NEEDS_EXACT_SUMS) {
        outcome = STEP_FAILED;
        if (!passes_run(&newton->passes, &(Query){.matrix = MATRIX_WEIGHTS, .exact = true}, pass,
                        error))
            break;
        pass_multiply(pass, difference, pass->gradient);
        outcome = hessian->methods->step(
            hessian, &(Quadratic){pass, b, .fixed = fixed, .change = rough_change},
            newton->direction, error);
    }
    for (size_t i = 0; i < newton->size; i++)
        b[i] += newton->direction[i];
    free(difference);
    return outcome == STEP_SINGULAR ? fail_to_converge(newton, error) : outcome == STEP_FOUND;
}

bool newton_finish(Newton *newton, Fit *fit, Error *error)
{
    const Hessian *hessian = &newton->hessian;
    fit->iterative = true;
    fit->iterations += newton->iterations;
    hessian->methods->set_estimates(hessian, newton->b, fit);
    return !errors_choose(newton->problem, fit) ||
           hessian->methods->find_errors(hessian, fit, error);
}
