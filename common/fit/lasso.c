// Doubles are enough to find which coefficients are not zero: by coordinate descent (Friedman,
// Hastie and Tibshirani, 2010) or, where correlated columns defeat that, by an active set. Newton
// steps on those alone, in double-double, then land on the exact minimum.
#include "fit/lasso.h"

#include "base/memory.h"
#include "fit/active_set.h"

// A pull within this share of its penalty is taken to equal it. They are equal where the minimum is
// not unique, as with the middle two of an even number of levels.
static const double tie = 1e-9;

typedef struct {
    const Penalty *penalty;
    const Triangle *a;
    const DoubleDouble *target;
    const Selection *selection;
    DoubleDouble *b;
    DoubleDouble *pull; // target - Ab
    Cholesky factor;    // for the coefficients of the last step
    double *ridge;      // l2, and a little more, so that a flat direction is followed to its end

    // The problem of the penalised coefficients alone, with the others always at their best.
    ActiveSet reduced;
    size_t *penalised; // the number of each
} Lasso;

// Takes out of A and the target what the unpenalised columns explain: the Schur complement.
static void fill_reduced(Lasso *lasso, const size_t *unpenalised, size_t width)
{
    ActiveSet *reduced = &lasso->reduced;
    Cholesky factor = {0};
    cholesky_factor(&factor, lasso->a, NULL, unpenalised, width);
    DoubleDouble *explained = NEW(DoubleDouble, reduced->count * width);
    DoubleDouble *explained_target = NEW(DoubleDouble, width);
    DoubleDouble *column = NEW(DoubleDouble, lasso->a->size);
    cholesky_forward(&factor, lasso->target, explained_target);

    for (size_t i = 0; i < reduced->count; i++) {
        size_t own = lasso->penalised[i];
        DoubleDouble *row = explained + i * width;
        for (size_t k = 0; k < width; k++)
            column[unpenalised[k]] = *triangle_at(lasso->a, own, unpenalised[k]);
        cholesky_forward(&factor, column, row);
        for (size_t j = 0; j <= i; j++) {
            DoubleDouble whole = *triangle_at(lasso->a, own, lasso->penalised[j]);
            double rest = dd_subtract(whole, kernels->dd_dot(row, explained + j * width, width)).hi;
            active_set_row(reduced, i)[j] = rest;
            active_set_row(reduced, j)[i] = rest;
        }
        reduced->target[i] =
            dd_subtract(lasso->target[own], kernels->dd_dot(row, explained_target, width)).hi;
    }
    free(column);
    free(explained_target);
    free(explained);
    cholesky_free(&factor);
}

static void reduce(Lasso *lasso)
{
    const double extra_ridge = 1e-13; // of the curvature: two steps leave 1e-26 of its bias
    const Selection *selection = lasso->selection;
    ActiveSet *reduced = &lasso->reduced;
    size_t *unpenalised = NEW(size_t, selection->count);
    size_t penalised_count = 0, unpenalised_count = 0;
    for (size_t i = 0; i < selection->count; i++) {
        size_t own = selection->index[i];
        if (lasso->penalty->l1[own] > 0)
            lasso->penalised[penalised_count++] = own;
        else
            unpenalised[unpenalised_count++] = own;
    }
    active_set_init(reduced, penalised_count);
    fill_reduced(lasso, unpenalised, unpenalised_count);
    free(unpenalised);

    for (size_t i = 0; i < reduced->count; i++) {
        size_t own = lasso->penalised[i];
        reduced->l1[i] = lasso->penalty->l1[own];
        reduced->l2[i] = lasso->penalty->l2[own];
        lasso->ridge[own] += extra_ridge * active_set_row(reduced, i)[i];
    }
}

static void take_reduced_solution(Lasso *lasso)
{
    for (size_t i = 0; i < lasso->reduced.count; i++)
        lasso->b[lasso->penalised[i]] = dd(lasso->reduced.x[i]);
}

static void descend(Lasso *lasso)
{
    enum { MOST_SWEEPS = 100, ENOUGH_QUIET_SWEEPS = 8 };
    ActiveSet *reduced = &lasso->reduced;
    for (size_t i = 0; i < reduced->count; i++)
        reduced->x[i] = lasso->b[lasso->penalised[i]].hi;
    active_set_find_pull(reduced);

    size_t quiet_sweeps = 0;
    for (size_t sweeps = 0; sweeps < MOST_SWEEPS; sweeps++) {
        quiet_sweeps = active_set_sweep(reduced).zeros_changed ? 0 : quiet_sweeps + 1;
        if (quiet_sweeps == ENOUGH_QUIET_SWEEPS)
            break;
    }
    take_reduced_solution(lasso);
}

// From zero, since descent may have left more coefficients than the rows can tell apart.
static void search_by_active_set(Lasso *lasso)
{
    ActiveSet *reduced = &lasso->reduced;
    memset(reduced->x, 0, reduced->count * sizeof *reduced->x);
    if (active_set_solve(reduced))
        take_reduced_solution(lasso);
}

static void find_pull(Lasso *lasso)
{
    triangle_multiply(lasso->a, lasso->b, lasso->pull);
    for (size_t i = 0; i < lasso->a->size; i++)
        lasso->pull[i] = dd_subtract(lasso->target[i], lasso->pull[i]);
}

// For the coefficients that are unpenalised, or not zero.
static void factor_active(Lasso *lasso)
{
    const Selection *selection = lasso->selection;
    size_t *active = NEW(size_t, selection->count), count = 0;
    for (size_t i = 0; i < selection->count; i++) {
        size_t own = selection->index[i];
        if (lasso->b[own].hi != 0 || lasso->penalty->l1[own] == 0)
            active[count++] = own;
    }
    bool is_factored = lasso->factor.index && count == lasso->factor.count &&
                       memcmp(active, lasso->factor.index, count * sizeof *active) == 0;
    if (!is_factored)
        cholesky_factor(&lasso->factor, lasso->a, lasso->ridge, active, count);
    free(active);
}

// One Newton step on those coefficients. False if it stopped where a sign would have changed.
static bool step_within_signs(Lasso *lasso)
{
    const Penalty *penalty = lasso->penalty;
    const Cholesky *factor = &lasso->factor;
    DoubleDouble *b = lasso->b, *step = lasso->pull;
    factor_active(lasso);
    find_pull(lasso);
    for (size_t i = 0; i < factor->count; i++) {
        size_t own = factor->index[i];
        DoubleDouble resistance = dd_add(dd_multiply(dd(penalty->l2[own]), b[own]),
                                         dd(copysign(penalty->l1[own], b[own].hi)));
        step[own] = dd_subtract(lasso->pull[own], resistance);
    }
    cholesky_solve(factor, step, step);

    double length = 1;
    DoubleDouble *stopper = NULL;
    for (size_t i = 0; i < factor->count; i++) {
        size_t own = factor->index[i];
        double to_zero = -b[own].hi / step[own].hi;
        if (penalty->l1[own] > 0 && to_zero > 0 && to_zero <= length) {
            length = to_zero;
            stopper = &b[own];
        }
    }
    for (size_t i = 0; i < factor->count; i++) {
        size_t own = factor->index[i];
        dd_accumulate(&b[own], dd_multiply(dd(length), step[own]));
    }
    if (stopper)
        *stopper = dd(0);
    return stopper == NULL;
}

// Zeroes each coefficient that only rounding keeps from it. True if there was any.
static bool drop_negligible(Lasso *lasso)
{
    bool dropped = false;
    for (size_t i = 0; i < lasso->reduced.count; i++) {
        DoubleDouble *b = &lasso->b[lasso->penalised[i]];
        double curvature = active_set_row(&lasso->reduced, i)[i] + lasso->reduced.l2[i];
        // Far inside a tie, so that the zeros are still found to be right.
        if (b->hi != 0 && fabs(b->hi) * curvature < tie / 100 * lasso->reduced.l1[i]) {
            *b = dd(0);
            dropped = true;
        }
    }
    return dropped;
}

static bool zeros_are_right(Lasso *lasso)
{
    find_pull(lasso);
    for (size_t i = 0; i < lasso->reduced.count; i++) {
        size_t own = lasso->penalised[i];
        double most_pull = lasso->penalty->l1[own] * (1 + tie);
        if (lasso->b[own].hi == 0 && fabs(lasso->pull[own].hi) > most_pull)
            return false;
    }
    return true;
}

// Levels make a factor that is mostly zeros, and quicker to make again than a full one to update.
static bool is_costly(const Cholesky *factor)
{
    size_t cells = 0;
    for (size_t i = 0; i < factor->count; i++)
        cells += i - factor->lower[i].first;
    return cells > triangle_start(factor->count) / 4;
}

static bool solve(Lasso *lasso)
{
    enum { MOST_ROUNDS = 1000 };
    descend(lasso);
    if (!step_within_signs(lasso) && is_costly(&lasso->factor))
        search_by_active_set(lasso);

    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        // The second whole step takes out what the extra ridge left in the first.
        size_t whole_steps = 0;
        while (whole_steps < 2) {
            if (step_within_signs(lasso) && !drop_negligible(lasso))
                whole_steps++;
            else
                whole_steps = 0;
        }
        if (zeros_are_right(lasso))
            return true;
        descend(lasso);
    }
    return false;
}

bool lasso_minimise(const Penalty *penalty, const Triangle *a, const DoubleDouble *target,
                    const Selection *selection, DoubleDouble *b)
{
    Lasso lasso = {.penalty = penalty,
                   .a = a,
                   .target = target,
                   .selection = selection,
                   .b = b,
                   .pull = NEW(DoubleDouble, a->size),
                   .ridge = COPY_OF(penalty->l2, penalty->size),
                   .penalised = NEW(size_t, selection->count)};
    reduce(&lasso);
    bool converged = solve(&lasso);
    active_set_free(&lasso.reduced);
    cholesky_free(&lasso.factor);
    free(lasso.pull);
    free(lasso.ridge);
    free(lasso.penalised);
    return converged;
}
