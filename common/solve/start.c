#include "solve/start.h"

#include "base/memory.h"
#include "solve/newton.h"
#include "solve/secants.h"

double *start_plainly(const Problem *problem)
{
    double *start = NEW(double, coefficient_count(problem));
    double class_weights[MOST_CLASSES], biases[MOST_CLASSES];
    TargetTotals totals = target_totals(problem, class_weights);
    problem->layout->family->null_model(&totals, biases);
    for (size_t e = 0; problem->has_bias && e < problem->equations; e++)
        start[e * problem->layout->columns + BIAS_COLUMN] = biases[e];
    return start;
}

// Every so manyth chunk, leaving enough rows for each coefficient; 1 if the table is too small.
static size_t thinning_for(const Problem *problem, const Selection *selection)
{
    enum {
        MOST = 16,  // the rough fit then costs less than half a pass
        FEWEST = 4, // below this it costs the two passes that it saves
        FEWEST_CHUNKS = 8,
        ROWS_PER_COEFFICIENT = 25,
    };
    if (!problem->data.spool)
        return 1;
    size_t by_chunks = problem->data.spool->count / FEWEST_CHUNKS;
    size_t by_rows = sums_rows(problem->sums) / (ROWS_PER_COEFFICIENT * (selection->count + 1));
    size_t thinning = smaller(MOST, smaller(by_chunks, by_rows));
    return thinning >= FEWEST ? thinning : 1;
}

double *start_roughly(Passes *passes, const Selection *selection, const double *plain_start)
{
    const Problem *problem = passes->problem;
    const Sums *sums = problem->sums;
    size_t thinning = thinning_for(problem, selection);
    double weight = sums_weight(sums) / (double)thinning;
    double one_row = sums_weight(sums) / (double)sums_rows(sums);
    Penalty penalty;
    penalty_make(&penalty, problem, problem->method.l1 * weight,
                 problem->method.l2 * weight + one_row);

    Newton newton = {0};
    newton_init(&newton, passes, selection, plain_start);
    newton.purpose = NEWTON_ROUGH;
    newton.thinning = thinning;
    newton.penalty = &penalty;
    // Only a guess is at stake, so the plain start will do if this one does not converge.
    Error ignored;
    const double *best = newton_run(&newton, &ignored) ? newton.b : plain_start;
    double *start = COPY_OF(best, newton.size);
    penalty_free(&penalty);
    newton_free(&newton);
    return start;
}

// On a wide table a Hessian costs as much as many gradients. X'WX is at hand and has nearly its
// shape, so secant steps on gradients alone come close. NULL unless they do so smoothly.
static double *start_by_secants(Passes *passes, const Selection *selection,
                                const double *plain_start)
{
    enum { MOST_STEPS = 30 };
    const double loss_rounding = 1e-12;

    // Shares of the loss that are left to gain. After the first, one Newton step finishes; after
    // the second, the step is negligible, and the Hessian that gives the errors is the only one.
    const double near_enough = 1e-11, finished = 1e-21;

    size_t size = passes->problem->layout->columns;
    double weight = sums_weight(passes->problem->sums), last_loss = INFINITY;
    double *b = COPY_OF(plain_start, size), *step = NEW(double, size);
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

double *start_cheaply(Passes *passes, const Selection *selection, const double *plain_start)
{
    enum { MANY_COLUMNS = 100 };
    const Problem *problem = passes->problem;
    bool suits_secants = problem->layout->dense >= MANY_COLUMNS && problem->class_count == 2 &&
                         problem->data.spool && !is_penalised(&problem->method);
    double *start = suits_secants ? start_by_secants(passes, selection, plain_start) : NULL;
    if (!start && thinning_for(problem, selection) > 1)
        start = start_roughly(passes, selection, plain_start);
    return start;
}
