// Firth's fit by limited-memory BFGS, starting each time from the Hessian of the
// rows with their added weight. That alone is exact for a pure level, but slow on small tables.
#include "base/memory.h"
#include "fit/newton.h"
#include "fit/secants.h"

enum { MOST_ITERATIONS = 500 };

typedef struct {
    Newton *newton;
    Pass scores;
    Cholesky metric;
    Secants secants;
    double *direction;
} Firth;

static bool find_score(Firth *firth, Error *error)
{
    Newton *newton = firth->newton;
    const Evaluator *evaluator = &newton->problem->evaluator;
    CovarianceRoot root = {0};
    root_of_inverse(&root, newton->size, &newton->factor, 1);
    Query query = {
        .b = newton->b, .hessian = true, .exact = newton->exact, .firth = &root, .thinning = 1};
    bool ok = evaluator->run(evaluator->context, &query, &firth->scores, error);
    root_free(&root);
    if (!ok)
        return false;
    cholesky_factor(&firth->metric, pass_hessian(&firth->scores), NULL, newton->selection->index,
                    newton->selection->count);
    // Far from the maximum, old steps say little about the curvature here.
    secants_update(&firth->secants, newton->step, firth->scores.gradient,
                   newton->pass.effect.change < 1);
    return true;
}

static bool iterate(Firth *firth, Error *error)
{
    Newton *newton = firth->newton;
    const Problem *problem = newton->problem;
    size_t limit = problem->method.iterations ? problem->method.iterations : MOST_ITERATIONS;
    if (!newton_try(newton, NULL, 0, error))
        return false;
    for (; newton->factor.rank == newton->selection->count; newton->iterations++) {
        report_iteration(problem, newton->iterations,
                         newton_merit(newton) / sums_weight(problem->sums));
        if (!find_score(firth, error))
            return false;
        double left = secants_direction(&firth->secants, &firth->metric, 1, firth->direction);
        // Rounding b itself sets a floor.
        if (left < 1e-17 + 1e-30 * newton->factor.condition * sums_weight(problem->sums)) {
            for (size_t i = 0; i < newton->size; i++)
                newton->b[i] += firth->direction[i];
            return true;
        }
        if (newton->iterations >= limit)
            break;
        if (!newton_search(newton, firth->direction, &(double){0}, error))
            return false;
    }
    return fail_to_converge(newton, error);
}

bool firth_run(Newton *newton, Error *error)
{
    Firth firth = {.newton = newton, .direction = NEW(double, newton->size)};
    newton->firth = true;
    secants_init(&firth.secants, newton->size);
    bool ok = iterate(&firth, error);
    secants_free(&firth.secants);
    pass_free(&firth.scores);
    cholesky_free(&firth.metric);
    free(firth.direction);
    return ok;
}
