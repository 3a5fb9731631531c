#include "fit/start.h"

#include "base/memory.h"
#include "fit/newton.h"
#include "fit/secants.h"

double *start_plainly(const Problem *problem)
{
    size_t equations = equation_count(problem), width = problem->shape->columns;
    double *start = NEW(double, equations *width);
    for (size_t e = 0; problem->has_bias && e < equations; e++)
        start[e * width + BIAS_COLUMN] =
            problem->bias_shift + log(class_weight(problem, problem->class_count - equations + e) /
                                      class_weight(problem, 0));
    return start;
}

// Every so manyth chunk, leaving enough rows for each coefficient; 1 if the table is too small.
static size_t thinning_for(const Problem *problem, const Selection *selection)
{
    enum { MOST = 16, FEWEST_CHUNKS = 8, ROWS_PER_COEFFICIENT = 25 };
    if (!problem->data.spool)
        return 1;
    size_t thinning = smaller(
        MOST, smaller(problem->data.spool->count / FEWEST_CHUNKS,
                      problem->sums->rows / (ROWS_PER_COEFFICIENT * (selection->count + 1))));
    return thinning >= 4 ? thinning : 1;
}

double *start_roughly(const Problem *problem, const Selection *selection)
{
    const Sums *sums = problem->sums;
    double *start = start_plainly(problem), row_weight = sums_weight(sums) / (double)sums->rows;
    Newton newton;
    Penalty penalty;
    newton_init(&newton, problem, selection, start);
    newton.thinning = thinning_for(problem, selection);
    newton.rough = true;
    double weight = sums_weight(sums) / (double)newton.thinning;
    penalty_make(&penalty, problem, problem->method.l1 * weight,
                 problem->method.l2 * weight + row_weight);
    newton.penalty = &penalty;
    // Only a guess is at stake, so the plain start will do if this one does not converge.
    Error ignored;
    if (newton_run(&newton, &ignored))
        memcpy(start, newton.b, newton.size * sizeof *start);
    penalty_free(&penalty);
    newton_free(&newton);
    return start;
}

// On a wide table a Hessian costs as much as many gradients. X'WX is at hand and has nearly its
// shape, so secant steps on gradients alone come close. NULL unless they do so smoothly.
static double *start_by_secants(const Problem *problem, const Selection *selection)
{
    enum { MOST_STEPS = 25 };
    size_t size = problem->shape->columns;
    double weight = sums_weight(problem->sums), last_loss = INFINITY;
    double *b = start_plainly(problem), *step = NEW(double, size);
    Secants secants;
    secants_init(&secants, size);
    Pass pass = {0};
    Error ignored;
    bool close = false;
    for (int steps = 0; !close && steps < MOST_STEPS; steps++) {
        if (!problem->evaluator.run(problem->evaluator.context, &(Query){.b = b, .thinning = 1},
                                    &pass, &ignored) ||
            !(pass.loss.hi <= last_loss * (1 + 1e-12)))
            break;
        last_loss = pass.loss.hi;
        secants_update(&secants, step, pass.gradient, true);
        // The mean of p (1 - p) is near a third of the mean loss, from the start to the end.
        close = secants_direction(&secants, &selection->gram, pass.loss.hi / weight / 3, step) <
                1e-11 * pass.loss.hi;
        for (size_t i = 0; i < size; i++)
            b[i] += step[i];
    }
    secants_free(&secants);
    pass_free(&pass);
    free(step);
    if (!close)
        free(b);
    return close ? b : NULL;
}

double *start_cheaply(const Problem *problem, const Selection *selection)
{
    enum { WIDE = 100 };
    if (thinning_for(problem, selection) > 1)
        return start_roughly(problem, selection);
    bool suits = problem->shape->dense >= WIDE && problem->class_count == 2 &&
                 problem->data.spool && !is_penalised(&problem->method);
    return suits ? start_by_secants(problem, selection) : NULL;
}
