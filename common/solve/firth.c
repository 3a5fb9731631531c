// Firth's fit by limited-memory BFGS, starting each time from the Hessian of the
// rows with their added weight. That alone is exact for a pure level, but slow on small tables.
#include "solve/firth.h"

#include "base/memory.h"
#include "solve/secants.h"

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
    CovarianceRoot inverse = {0};
    root_of_inverse(&inverse, newton->size, &newton->factor, sqrt(newton->firth_strength));
    Query query = {
        .b = newton->b, .matrix = MATRIX_HESSIAN, .exact = newton->exact, .inverse = &inverse};
    bool ok = passes_run(newton->passes, &query, &firth->scores, error);
    root_free(&inverse);
    if (!ok)
        return false;
    cholesky_factor(&firth->metric, pass_matrix(&firth->scores), NULL, newton->selection->index,
                    newton->selection->count);
    // Far from the maximum, old steps say little about the curvature here.
    bool is_near = newton->pass.step.effect.change < 1;
    secants_update(&firth->secants, newton->step, firth->scores.gradient, is_near);
    return true;
}

// For the distance left, squared, in standard errors: 3e-9 of one, and a last step follows. But
// rounding b to doubles moves it by 1e-15 of its size, which the condition magnifies.
static double distance_allowed(const Newton *newton)
{
    return 1e-17 * newton->firth_strength +
           1e-30 * newton->factor.condition * sums_weight(newton->problem->sums);
}

static bool iterate(Firth *firth, Error *error)
{
    Newton *newton = firth->newton;
    const Problem *problem = newton->problem;
    size_t limit = iterations_or(&problem->method, MOST_ITERATIONS);
    if (!newton_try(newton, NULL, 0, error))
        return false;
    while (newton->factor.rank == newton->selection->count) {
        report_iteration(problem, newton->iterations,
                         newton_merit(newton) / sums_weight(problem->sums));
        if (!find_score(firth, error))
            return false;
        double left = secants_direction(&firth->secants, &firth->metric, 1, firth->direction);
        if (left < distance_allowed(newton)) {
            for (size_t i = 0; i < newton->size; i++)
                newton->b[i] += firth->direction[i];
            return true;
        }
        if (newton->iterations >= limit)
            break;
        double length;
        if (!newton_search(newton, firth->direction, &length, error))
            return false;
        newton->iterations++;
    }
    return fail_to_converge(newton, error);
}

bool firth_run(Newton *newton, Error *error)
{
    Firth firth = {.newton = newton, .direction = NEW(double, newton->size)};
    // In step with the weights, so that their scale changes nothing.
    newton->firth_strength = sums_unit_weight(newton->problem->sums);
    secants_init(&firth.secants, newton->size);
    bool ok = iterate(&firth, error);
    secants_free(&firth.secants);
    pass_free(&firth.scores);
    cholesky_free(&firth.metric);
    free(firth.direction);
    return ok;
}
