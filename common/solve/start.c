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

// On a wide table a Hessian costs as much as many gradients. X'WX is at hand and has nearly its
// shape, so secant steps on gradients alone come close. NULL unless they do so smoothly.
static double *start_by_secants(Newton *newton)
{
    Passes *passes = &newton->passes;
    const Selection *selection = &newton->hessian.selection;
    enum { MOST_STEPS = 30 };
    const double loss_rounding = 1e-12;

    // Shares of the loss that are left to gain. After the first, one Newton step finishes; after
    // the second, the step is negligible, and the Hessian that gives the errors is the only one.
    const double near_enough = 1e-11, finished = 1e-21;

    size_t size = passes->problem->layout->columns;
    double weight = sums_weight(passes->problem->sums), last_loss = INFINITY;
    double *b = start_plainly(newton->problem, NULL), *step = NEW(double, size);
    Secants secants;
    secants_init(&secants, size);
    Pass pass = {0};
    bool close = false;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        Error ignored;
        if (!passes_run(passes, &(Query){.b = b}, &pass, &ignored))
            break;
        double loss = pass.loss.hi;
        if (!(loss <= last_loss * (1 + loss_rounding)))
            break;
        last_loss = loss;
        secants_update(&secants, step, pass.gradient, true);
        // The mean of p (1 - p) is near a third of the mean loss, from the start to the end.
        double left = secants_direction(&secants, &selection->gram, loss / weight / 3, step);
        for (size_t i = 0; i < size; i++)
            b[i] += step[i];
        close = left < near_enough * loss;
        if (left < finished * loss)
            break;
    }
    secants_free(&secants);
    pass_free(&pass);
    free(step);
    if (close)
        return b;
    free(b);
    return NULL;
}

// Or NULL, if none would pay. The caller frees it.
static double *make_guess(Newton *newton)
{
    enum { MANY_COLUMNS = 100 };
    const Problem *problem = newton->problem;
    bool suits_secants = problem->layout->dense >= MANY_COLUMNS && problem->class_count == 2 &&
                         problem->data.spool && !problem->layout->absorbs &&
                         !is_penalised(&problem->method);
    double *guess = suits_secants ? start_by_secants(newton) : NULL;
    return !guess && start_is_worth_finding(newton) ? start_roughly(newton) : guess;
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
    double *guess = problem->start ? COPY_OF(problem->start, newton->size) : make_guess(newton);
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
