// Coordinate descent finds which coefficients are not zero (Friedman, Hastie and Tibshirani,
// 2010). Newton steps on those alone, each cut short where a sign would change, then land on the
// exact minimum (Osborne, Presnell and Turlach, 2000).
#include "fit/penalty.h"

#include "base/memory.h"

void penalty_make(Penalty *penalty, const Problem *problem, double l1, double l2)
{
    const RowLayout *layout = problem->layout;
    size_t size = coefficient_count(problem);
    double *scale = NEW(double, layout->columns);
    for (size_t j = BIAS_COLUMN + 1; j < layout->dense; j++)
        scale[j] = sums_deviation(problem->sums, j);
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->factor_count;
         factor++)
        for (size_t level = 0; level < factor->levels; level++)
            scale[factor->column[level]] =
                factor->partner == BIAS_COLUMN ? 1 : scale[factor->partner];
    *penalty = (Penalty){NEW(double, size), NEW(double, size), size, l1 > 0};
    for (size_t i = 0; i < size; i++) {
        penalty->l1[i] = l1 * scale[i % layout->columns];
        penalty->l2[i] = l2 * scale[i % layout->columns] * scale[i % layout->columns];
    }
    free(scale);
}

void penalty_of_problem(Penalty *penalty, const Problem *problem)
{
    double weight = sums_weight(problem->sums);
    penalty_make(penalty, problem, problem->method.l1 * weight, problem->method.l2 * weight);
}

void penalty_free(Penalty *penalty)
{
    free(penalty->l1);
    free(penalty->l2);
}

double penalty_at(const Penalty *penalty, const double *b)
{
    double total = 0;
    for (size_t i = 0; i < penalty->size; i++)
        total += penalty->l1[i] * fabs(b[i]) + penalty->l2[i] * b[i] * b[i] / 2;
    return total;
}

typedef struct {
    const Penalty *penalty;
    const Triangle *a;
    const DoubleDouble *target;
    const Selection *selection;
    DoubleDouble *b, *pull; // the pull is target - Ab
    Cholesky factor;

    // With the unpenalised coefficients always at their best, doubles are enough for the rest.
    size_t *index, count;
    double *reduced, *reduced_target;
    double *ridge; // l2, and a little more, so that a flat direction is followed to its end
} Lasso;

static void reduce(Lasso *lasso)
{
    const Selection *selection = lasso->selection;
    size_t *unpenalised = NEW(size_t, selection->count), width = 0;
    for (size_t i = 0; i < selection->count; i++) {
        if (lasso->penalty->l1[selection->index[i]] > 0)
            lasso->index[lasso->count++] = selection->index[i];
        else
            unpenalised[width++] = selection->index[i];
    }
    size_t count = lasso->count;
    cholesky_factor(&lasso->factor, lasso->a, NULL, unpenalised, width);
    DoubleDouble *shared = NEW(DoubleDouble, (count + 1) * width),
                 *target_shared = shared + count * width;
    cholesky_forward(&lasso->factor, lasso->target, target_shared);
    lasso->reduced = NEW(double, count *count);
    for (size_t i = 0; i < count; i++) {
        size_t own = lasso->index[i];
        DoubleDouble *row = shared + i * width;
        for (size_t k = 0; k < width; k++)
            lasso->pull[unpenalised[k]] = *triangle_at(lasso->a, own, unpenalised[k]);
        cholesky_forward(&lasso->factor, lasso->pull, row);
        for (size_t j = 0; j <= i; j++)
            lasso->reduced[i * count + j] = lasso->reduced[j * count + i] =
                dd_subtract(*triangle_at(lasso->a, own, lasso->index[j]),
                            kernels->dd_dot(row, shared + j * width, width))
                    .hi;
        lasso->reduced_target[i] =
            dd_subtract(lasso->target[own], kernels->dd_dot(row, target_shared, width)).hi;
        lasso->ridge[own] += 1e-13 * lasso->reduced[i * count + i];
    }
    free(shared);
    free(unpenalised);
}

static void move_coordinate(Lasso *lasso, size_t i, double by, double *pull)
{
    for (size_t j = 0; by != 0 && j < lasso->count; j++)
        pull[j] -= by * lasso->reduced[i * lasso->count + j];
}

static void descend(Lasso *lasso)
{
    enum { MOST_SWEEPS = 100 };
    double *pull = COPY_OF(lasso->reduced_target, lasso->count);
    for (size_t i = 0; i < lasso->count; i++)
        move_coordinate(lasso, i, lasso->b[lasso->index[i]].hi, pull);
    for (size_t sweep = 0, quiet_sweeps = 0; sweep < MOST_SWEEPS && quiet_sweeps < 8; sweep++) {
        quiet_sweeps++;
        for (size_t i = 0; i < lasso->count; i++) {
            size_t own = lasso->index[i];
            double curvature = lasso->reduced[i * lasso->count + i], old = lasso->b[own].hi;
            double wanted = pull[i] + curvature * old,
                   excess = fabs(wanted) - lasso->penalty->l1[own];
            double best = excess > 0 && curvature > 0
                              ? copysign(excess, wanted) / (curvature + lasso->penalty->l2[own])
                              : 0;
            if ((best == 0) != (old == 0))
                quiet_sweeps = 0;
            lasso->b[own] = dd(best);
            move_coordinate(lasso, i, best - old, pull);
        }
    }
    free(pull);
}

static void find_pull(Lasso *lasso)
{
    triangle_multiply(lasso->a, lasso->b, lasso->pull);
    for (size_t i = 0; i < lasso->a->size; i++)
        lasso->pull[i] = dd_subtract(lasso->target[i], lasso->pull[i]);
}

// One Newton step on the coefficients that are not zero. False if it stopped at a change of sign.
static bool step_within_signs(Lasso *lasso)
{
    const Penalty *penalty = lasso->penalty;
    DoubleDouble *b = lasso->b, *step = lasso->pull;
    size_t *active = NEW(size_t, lasso->selection->count), count = 0, stopper = SIZE_MAX;
    find_pull(lasso);
    for (size_t i = 0; i < lasso->selection->count; i++) {
        size_t own = lasso->selection->index[i];
        if (b[own].hi == 0 && penalty->l1[own] > 0)
            continue;
        active[count++] = own;
        step[own] = dd_subtract(step[own], dd_add(dd_multiply(dd(penalty->l2[own]), b[own]),
                                                  dd(copysign(penalty->l1[own], b[own].hi))));
    }
    if (count != lasso->factor.count ||
        memcmp(active, lasso->factor.index, count * sizeof *active) != 0)
        cholesky_factor(&lasso->factor, lasso->a, lasso->ridge, active, count);
    cholesky_solve(&lasso->factor, step, step);
    double length = 1;
    for (size_t i = 0; i < count; i++) {
        double to_zero = -b[active[i]].hi / step[active[i]].hi;
        if (penalty->l1[active[i]] > 0 && to_zero > 0 && to_zero <= length) {
            length = to_zero;
            stopper = active[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        b[active[i]] = active[i] == stopper
                           ? dd(0)
                           : dd_add(b[active[i]], dd_multiply(dd(length), step[active[i]]));
    free(active);
    return stopper == SIZE_MAX;
}

static bool zeros_are_right(Lasso *lasso)
{
    find_pull(lasso);
    for (size_t i = 0; i < lasso->count; i++) {
        size_t own = lasso->index[i];
        if (lasso->b[own].hi == 0 &&
            fabs(lasso->pull[own].hi) > lasso->penalty->l1[own] * (1 + 1e-9))
            return false;
    }
    return true;
}

static bool solve_lasso(Lasso *lasso)
{
    enum { MOST_ROUNDS = 1000 };
    reduce(lasso);
    cholesky_free(&lasso->factor);
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        descend(lasso);
        // The second whole step takes out what the extra ridge left in the first.
        for (int whole_steps = 0; whole_steps < 2;)
            whole_steps = step_within_signs(lasso) ? whole_steps + 1 : 0;
        if (zeros_are_right(lasso))
            return true;
    }
    return false;
}

bool penalty_minimise(const Penalty *penalty, const Triangle *a, const DoubleDouble *target,
                      const Selection *selection, DoubleDouble *b)
{
    Lasso lasso = {.penalty = penalty, .a = a, .target = target, .selection = selection, .b = b};
    bool converged = true;
    if (penalty->sparse) {
        lasso.pull = NEW(DoubleDouble, a->size);
        lasso.index = NEW(size_t, selection->count);
        lasso.reduced_target = NEW(double, selection->count);
        lasso.ridge = COPY_OF(penalty->l2, penalty->size);
        converged = solve_lasso(&lasso);
    } else {
        cholesky_factor(&lasso.factor, a, penalty->l2, selection->index, selection->count);
        cholesky_solve(&lasso.factor, target, b);
        converged = lasso.factor.rank == selection->count;
    }
    cholesky_free(&lasso.factor);
    free(lasso.pull);
    free(lasso.index);
    free(lasso.reduced);
    free(lasso.reduced_target);
    free(lasso.ridge);
    return converged;
}
