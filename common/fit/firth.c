// Firth's fit by limited-memory BFGS (Nocedal, 1980), starting each time from the Hessian of the
// rows with their added weight. That alone is exact for a pure level, but slow on small tables.
#include "base/memory.h"
#include "fit/newton.h"

enum { MEMORY = 8, MOST_ITERATIONS = 500, MOST_RETREATS = 60 };

typedef struct {
    Newton *newton;
    Pass scores;
    Cholesky metric;
    double *score, *direction;
    double *moves, *falls; // the last few steps, and what each took off the score
    size_t remembered;
} Firth;

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double merit_of(const Newton *newton)
{
    return newton->pass.loss.hi - newton->factor.log_determinant / 2;
}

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
    double *move = firth->moves + firth->remembered % MEMORY * newton->size;
    double *fall = firth->falls + firth->remembered % MEMORY * newton->size;
    for (size_t i = 0; i < newton->size; i++) {
        move[i] = newton->step[i];
        fall[i] = firth->score[i] - firth->scores.gradient[i].hi;
        firth->score[i] = firth->scores.gradient[i].hi;
    }
    // Far from the maximum, old steps say little about the curvature here.
    bool telling = dot(move, fall, newton->size) > 0 && newton->pass.effect.change < 1;
    firth->remembered = telling ? firth->remembered + 1 : 0;
    return true;
}

static void find_direction(Firth *firth)
{
    size_t size = firth->newton->size, count = smaller(firth->remembered, MEMORY);
    double *direction = memcpy(firth->direction, firth->score, size * sizeof(double)),
           share[MEMORY] = {0};
    for (size_t back = 0; back < count; back++) {
        size_t at = (firth->remembered - 1 - back) % MEMORY * size;
        share[back] = dot(firth->moves + at, direction, size) /
                      dot(firth->moves + at, firth->falls + at, size);
        for (size_t i = 0; i < size; i++)
            direction[i] -= share[back] * firth->falls[at + i];
    }
    Wide *pull = NEW(Wide, 2 * size), *solved = pull + size;
    for (size_t i = 0; i < size; i++)
        pull[i] = wide(direction[i]);
    cholesky_solve(&firth->metric, pull, solved);
    for (size_t i = 0; i < size; i++)
        direction[i] = solved[i].hi;
    free(pull);
    for (size_t back = count; back--;) {
        size_t at = (firth->remembered - 1 - back) % MEMORY * size;
        double done = dot(firth->falls + at, direction, size) /
                      dot(firth->moves + at, firth->falls + at, size);
        for (size_t i = 0; i < size; i++)
            direction[i] += (share[back] - done) * firth->moves[at + i];
    }
}

static bool search_line(Firth *firth, Error *error)
{
    Newton *newton = firth->newton;
    double rounding =
        1e-12 * (1 + newton->pass.loss.hi) +
        1e-15 * (newton->exact ? sqrt(newton->factor.condition) : newton->factor.condition);
    double allowed = merit_of(newton) + rounding, length = 1;
    for (size_t retreats = 0; retreats < MOST_RETREATS; retreats++) {
        if (!newton_try(newton, firth->direction, length, error))
            return false;
        length = newton_retreat(newton, length, merit_of(newton), allowed);
        if (length == 0) {
            memcpy(newton->b, newton->trial, newton->size * sizeof *newton->b);
            return true;
        }
    }
    return fail_to_converge(newton, error);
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
                         merit_of(newton) / sums_weight(problem->sums));
        if (!find_score(firth, error))
            return false;
        find_direction(firth);
        // The distance left, squared, in standard errors; rounding b itself sets a floor to it.
        double left = dot(firth->direction, firth->score, newton->size);
        if (left < 1e-17 + 1e-30 * newton->factor.condition * sums_weight(problem->sums)) {
            for (size_t i = 0; i < newton->size; i++)
                newton->b[i] += firth->direction[i];
            return true;
        }
        if (newton->iterations >= limit)
            break;
        if (!search_line(firth, error))
            return false;
    }
    return fail_to_converge(newton, error);
}

bool firth_run(Newton *newton, Error *error)
{
    size_t size = newton->size;
    double *memory = NEW(double, (2 + 2 * MEMORY) * size);
    Firth firth = {.newton = newton,
                   .score = memory,
                   .direction = memory + size,
                   .moves = memory + 2 * size,
                   .falls = memory + (2 + MEMORY) * size};
    bool ok = iterate(&firth, error);
    pass_free(&firth.scores);
    cholesky_free(&firth.metric);
    free(memory);
    return ok;
}
