#include "solve/start.h"

#include "base/memory.h"

double *start_plainly(const Problem *problem, double *loss)
{
    double *start = NEW(double, coefficient_count(problem));
    double class_weights[MOST_CLASSES], biases[MOST_CLASSES];
    TargetTotals totals = target_totals(problem, class_weights);
    double null_loss = problem->layout->family->null_model(&totals, biases);
    if (loss)
        *loss = problem->has_bias && !problem->layout->has_offset ? null_loss : NAN;
    for (size_t e = 0; problem->has_bias && e < problem->equations; e++)
        start[e * problem->layout->columns + BIAS_COLUMN] = biases[e];
    return start;
}

// Every so manyth chunk, leaving enough rows for each coefficient; 1 if the table is too small.
static size_t thinning_for(const Newton *newton)
{
    const Problem *problem = newton->problem;
    const Selection *selection = &newton->hessian.selection;
    enum {
        MOST = 16,  // the rough fit then costs less than half a pass
        FEWEST = 4, // below this it costs the two passes that it saves
        FEWEST_CHUNKS = 8,
        ROWS_PER_COEFFICIENT = 25,
    };
    if (!problem->data.spool || problem->layout->absorbs)
        return 1;
    size_t by_chunks = problem->data.spool->count / FEWEST_CHUNKS;
    size_t by_rows = sums_rows(problem->sums) / (ROWS_PER_COEFFICIENT * (selection->count + 1));
    size_t thinning = smaller(MOST, smaller(by_chunks, by_rows));
    return thinning >= FEWEST ? thinning : 1;
}

bool start_is_worth_finding(const Newton *newton)
{
    return thinning_for(newton) > 1;
}

double *start_roughly(Newton *newton)
{
    const Problem *problem = newton->problem;
    const Sums *sums = problem->sums;
    size_t thinning = thinning_for(newton);
    double weight = sums_weight(sums) / (double)thinning;
    double one_row = sums_weight(sums) / (double)sums_rows(sums);
    Penalty penalty;
    penalty_make(&penalty, problem, problem->method.l1 * weight,
                 problem->method.l2 * weight + one_row);

    // Only a guess is at stake, so the plain start will do if this one does not converge.
    double *start = start_plainly(problem, NULL);
    Error ignored;
    if (newton_run(newton, &(NewtonJob){start, {&penalty}, GOAL_START, .thinning = thinning},
                   &ignored))
        memcpy(start, newton->b, newton->size * sizeof *start);
    penalty_free(&penalty);
    return start;
}

// Of X'WX and the ridge, for a Hessian that is X'WX times that mean curvature.
static void factor_with_ridge(Cholesky *factor, const Newton *newton, const Penalty *penalty,
                              double curvature)
{
    const Selection *selection = &newton->hessian.selection;
    size_t width = newton->problem->layout->columns, last = newton->size - width;
    size_t *columns = NULL, count = 0;
    for (size_t i = 0; i < selection->count; i++)
        if (selection->index[i] >= last)
            APPEND(columns, count, selection->index[i] - last);
    double *ridge = NEW(double, width);
    for (size_t j = 0; j < width; j++)
        ridge[j] = penalty->l2[j] / curvature;
    cholesky_factor_roughly(factor, sums_gram(newton->problem->sums), ridge, columns, count);
    free(ridge);
    free(columns);
}

// Of more than two classes, it is right where they are equally likely.
static Metric metric_at(const Problem *problem, const Pass *pass, const Cholesky *factor)
{
    size_t equations = problem->equations;
    double classes = (double)problem->class_count;
    double curvature = pass->curvature / (double)equations / sums_weight(problem->sums);
    if (equations == 1)
        return (Metric){factor, curvature, 1};
    return (Metric){factor, curvature * classes / (classes - 1), equations,
                    !has_equation_for_each_class(problem)};
}

// With many columns a Hessian costs as much as many gradients. X'WX is at hand and has nearly its
// shape, so secant steps on gradients alone come close, as long as they go smoothly. Leaves the
// coefficients in newton->b, and returns the share of the merit that is left to gain.
static double run_secants(Newton *newton, const Penalty *penalty, double goal)
{
    const size_t most_steps = 30 + newton->size / 20;
    const double merit_rounding = 1e-12;
    const Problem *problem = newton->problem;
    double *b = start_plainly(problem, NULL), *step = NEW(double, newton->size);
    double last_merit = INFINITY, left = INFINITY;
    Pass *pass = &newton->pass;
    Cholesky with_ridge = {0};
    Secants secants;
    secants_init(&secants, newton->size);
    Error ignored;
    for (newton->iterations = 0;
         left > goal && newton->iterations < most_steps &&
         passes_run(&newton->passes, &(Query){.b = b, .exact = newton->hessian.exact}, pass,
                    &ignored);
         newton->iterations++) {
        double merit = pass->loss.hi + (penalty ? penalty_at(penalty, b) : 0);
        Metric metric =
            metric_at(problem, pass, penalty ? &with_ridge : &newton->hessian.selection.gram);
        if (!(merit <= last_merit * (1 + merit_rounding)))
            break;
        last_merit = merit;
        for (size_t i = 0; penalty && i < newton->size; i++)
            dd_accumulate(&pass->gradient[i], dd_product(-penalty->l2[i], b[i]));
        if (penalty && !newton->iterations)
            factor_with_ridge(&with_ridge, newton, penalty, metric.scale);
        secants_update(&secants, step, pass->gradient, true);
        left = secants_direction(&secants, &metric, step) / merit;
        for (size_t i = 0; i < newton->size; i++)
            b[i] += step[i];
    }
    // With an equation for each class, the first one's bias stays 0.
    for (size_t e = problem->equations; has_equation_for_each_class(problem) && e--;)
        b[e * problem->layout->columns + BIAS_COLUMN] -= b[BIAS_COLUMN];
    memcpy(newton->b, b, newton->size * sizeof *b);
    secants_free(&secants);
    cholesky_free(&with_ridge);
    free(step);
    free(b);
    return left;
}

static bool suits_secants(const Problem *problem)
{
    enum { MANY_COLUMNS = 100 };
    const RowLayout *layout = problem->layout;
    return layout->dense >= MANY_COLUMNS && problem->data.spool && !layout->absorbs &&
           !layout->is_wide && problem->method.l1 == 0;
}

// Steps from where the curvature is great fall short, rather than throw a thin level far out.
static bool is_safer_at_zero(const Problem *problem, const double *start)
{
    const Family *family = problem->layout->family;
    return problem->layout->absorbs && !problem->layout->has_offset &&
           family->mean_slope(0) > family->mean_slope(start[BIAS_COLUMN]);
}

bool newton_run_from_guess(Newton *newton, const NewtonJob *job, Error *error)
{
    const Problem *problem = newton->problem;
    NewtonJob attempt = *job;
    double *guess = NULL;
    if (suits_secants(problem)) {
        // After the first of these shares, one Newton step finishes. After the second, that step
        // is negligible; and a ridge, which has no errors, then needs no Hessian at all.
        const double near_enough = 1e-11, finished = 1e-21;
        double left = run_secants(newton, job->prior.penalty, finished);
        if (left <= finished && job->prior.penalty) {
            report_iteration(problem, 0,
                             (newton->pass.loss.hi + penalty_at(job->prior.penalty, newton->b)) /
                                 sums_weight(problem->sums));
            return true;
        }
        if (left < near_enough)
            guess = COPY_OF(newton->b, newton->size);
    }
    if (!guess && problem->start)
        guess = COPY_OF(problem->start, newton->size);
    if (!guess && start_is_worth_finding(newton))
        guess = start_roughly(newton);
    attempt.start = guess;
    bool ok = guess && newton_run(newton, &attempt, error);
    free(guess);
    if (ok || newton->passes.failed)
        return ok;

    // A guess made from other rows can be too far out to recover from.
    double *start = job->start ? COPY_OF(job->start, newton->size) : start_plainly(problem, NULL);
    if (is_safer_at_zero(problem, start))
        start[BIAS_COLUMN] = 0;
    attempt.start = start;
    ok = newton_run(newton, &attempt, error);
    free(start);
    return ok;
}
