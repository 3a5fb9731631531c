// With the signs fixed, the minimum is one Newton step away. A coefficient that the step would take
// through 0 stops it there, and leaves; after a whole step, the one most pulled upon enters
// (Osborne, Presnell and Turlach, 2000). Either changes the factor in time that is only quadratic
// (Golub and Van Loan, "Matrix computations", section 6.5).
#include "fit/active_set.h"

#include <string.h>

#include "base/memory.h"
#include "kernel/dot.h"
#include "sums/square.h"

#define NONE SIZE_MAX

void active_set_init(ActiveSet *set, size_t count)
{
    size_t stride = round_up(count, ROW_GROUP), cells = count * stride;
    *set = (ActiveSet){.count = count,
                       .stride = stride,
                       .a = NEW(double, cells),
                       .target = NEW(double, stride),
                       .l1 = NEW(double, stride),
                       .l2 = NEW(double, stride),
                       .x = NEW(double, stride),
                       .pull = NEW(double, stride),
                       .active = NEW(size_t, count),
                       .sign = NEW(double, stride),
                       .lower = NEW(double, cells),
                       .pivots = NEW(double, stride),
                       .step = NEW(double, stride),
                       .spare = NEW(double, 2 * stride)};
}

void active_set_free(ActiveSet *set)
{
    free(set->a);
    free(set->target);
    free(set->l1);
    free(set->l2);
    free(set->x);
    free(set->pull);
    free(set->active);
    free(set->sign);
    free(set->lower);
    free(set->pivots);
    free(set->step);
    free(set->spare);
    *set = (ActiveSet){0};
}

void active_set_forget(ActiveSet *set)
{
    set->active_count = 0;
    memset(set->sign, 0, set->stride * sizeof *set->sign);
}

void active_set_multiply(const ActiveSet *set, const double *x, double *out)
{
    memset(out, 0, set->stride * sizeof *out);
    for (size_t i = 0; i < set->count; i++)
        if (x[i] != 0)
            padded_add(x[i], active_set_row(set, i), out, set->count);
}

static double *lower_row(const ActiveSet *set, size_t place)
{
    return set->lower + place * set->stride;
}

// out = inverse(L) v, where `v` has an entry for each coefficient, and `out` for each place.
static void solve_forward(const ActiveSet *set, const double *v, double *out)
{
    memset(out, 0, set->stride * sizeof *out);
    for (size_t place = 0; place < set->active_count; place++) {
        double known = padded_dot(lower_row(set, place), out, place);
        out[place] = (v[set->active[place]] - known) / set->pivots[place];
    }
}

static void solve_backward(const ActiveSet *set, double *z)
{
    for (size_t place = set->active_count; place--;) {
        z[place] /= set->pivots[place];
        padded_add(-z[place], lower_row(set, place), z, place);
    }
}

// Less than this share of a column's squares is rounding. A column that the others explain is left
// that much, so the next step runs far along the flat direction, until one of them leaves.
static const double least_unexplained = 1e-13;

static void enter(ActiveSet *set, size_t i, double sign)
{
    size_t place = set->active_count;
    double *row = lower_row(set, place);
    solve_forward(set, active_set_row(set, i), row);
    double diagonal = active_set_row(set, i)[i] + set->l2[i];
    double unexplained = diagonal - padded_dot(row, row, place);
    set->pivots[place] = sqrt(fmax(unexplained, least_unexplained * diagonal));
    set->sign[i] = sign;
    set->active[set->active_count++] = i;
}

// Factors those that are listed as active, in blocks. False if one of them is explained.
static bool enter_together(ActiveSet *set, size_t count)
{
    Square square = {0};
    square_clear(&square, count);
    for (size_t place = 0; place < count; place++) {
        const double *row = active_set_row(set, set->active[place]);
        for (size_t other = 0; other <= place; other++)
            square_row(&square, place)[other] = row[set->active[other]];
        set->pivots[place] = square_row(&square, place)[place] += set->l2[set->active[place]];
    }
    bool ok = square_factor(&square);
    for (size_t place = 0; ok && place < count; place++) {
        const double *row = square_row(&square, place);
        ok = row[place] * row[place] >= least_unexplained * set->pivots[place];
        set->pivots[place] = row[place];
        memcpy(lower_row(set, place), row, place * sizeof *row);
        memset(lower_row(set, place) + place, 0, (set->stride - place) * sizeof *row);
    }
    square_free(&square);
    return ok;
}

// Those that are not 0, or have no lasso to hold them there.
static void enter_free_coefficients(ActiveSet *set)
{
    enum { MANY = 64 };
    size_t first = set->active_count, end = first;
    for (size_t i = 0; i < set->count; i++) {
        bool is_free = set->l1[i] == 0 && active_set_row(set, i)[i] + set->l2[i] > 0;
        if (set->sign[i] == 0 && (set->x[i] != 0 || is_free))
            set->active[end++] = i;
    }
    bool have_entered = !first && end >= MANY && enter_together(set, end);
    for (size_t place = first; place < end; place++) {
        size_t i = set->active[place];
        set->sign[i] = copysign(1, set->x[i]);
        if (!have_entered)
            enter(set, i, set->sign[i]);
    }
    set->active_count = end;
}

// Each later row moves up, and so has one entry too many, which a rotation of two columns removes.
static void leave(ActiveSet *set, size_t leaver)
{
    double *cosines = set->spare, *sines = set->spare + set->stride;
    set->x[set->active[leaver]] = 0;
    set->sign[set->active[leaver]] = 0;
    set->active_count--;
    for (size_t place = leaver; place < set->active_count; place++) {
        const double *old_row = lower_row(set, place + 1);
        double *row = lower_row(set, place);
        memcpy(row, old_row, leaver * sizeof *row);
        double carried = old_row[leaver];
        for (size_t j = leaver; j < place; j++) {
            row[j] = cosines[j] * carried + sines[j] * old_row[j + 1];
            carried = cosines[j] * old_row[j + 1] - sines[j] * carried;
        }
        double pivot = hypot(carried, set->pivots[place + 1]);
        cosines[place] = carried / pivot;
        sines[place] = set->pivots[place + 1] / pivot;
        set->pivots[place] = pivot;
        set->active[place] = set->active[place + 1];
    }
}

void active_set_find_pull(ActiveSet *set)
{
    active_set_multiply(set, set->x, set->pull);
    for (size_t i = 0; i < set->count; i++)
        set->pull[i] = set->target[i] - set->pull[i];
}

static void find_step(ActiveSet *set)
{
    double *downhill = set->spare;
    for (size_t place = 0; place < set->active_count; place++) {
        size_t i = set->active[place];
        downhill[i] = set->pull[i] - set->l2[i] * set->x[i] - set->sign[i] * set->l1[i];
    }
    solve_forward(set, downhill, set->step);
    solve_backward(set, set->step);
}

// Returns the place of the coefficient that stopped the step, or NONE; and the share of it taken.
static size_t take_step(ActiveSet *set, double *length)
{
    size_t stopper = NONE;
    *length = 1;
    for (size_t place = 0; place < set->active_count; place++) {
        size_t i = set->active[place];
        bool is_shrinking = set->l1[i] > 0 && set->step[place] * set->sign[i] < 0;
        if (is_shrinking && fabs(set->x[i] / set->step[place]) <= *length) {
            *length = fabs(set->x[i] / set->step[place]);
            stopper = place;
        }
    }
    for (size_t place = 0; place < set->active_count; place++)
        set->x[set->active[place]] += *length * set->step[place];
    return stopper;
}

// The coefficient at 0 whose pull most exceeds its penalty, for the size of its column; or NONE.
static size_t most_pulled(const ActiveSet *set, const bool *barred)
{
    const double tie = 1e-9; // a copy of an active column is pulled just as hard, but for rounding
    size_t best = NONE;
    double greatest = 0;
    for (size_t i = 0; i < set->count; i++) {
        double excess = fabs(set->pull[i]) - set->l1[i] * (1 + tie);
        double curvature = active_set_row(set, i)[i] + set->l2[i];
        if (set->sign[i] != 0 || barred[i] || excess <= 0 || curvature <= 0)
            continue;
        if (excess / sqrt(curvature) > greatest) {
            greatest = excess / sqrt(curvature);
            best = i;
        }
    }
    return best;
}

bool active_set_solve(ActiveSet *set)
{
    // Each coefficient comes and goes only a few times, unless rounding leads round in a circle.
    size_t most_steps = 100 + 50 * set->count;
    enter_free_coefficients(set);

    bool *barred = NEW(bool, set->count);
    bool settled = false;
    size_t newcomer = NONE;
    active_set_find_pull(set);
    for (size_t steps = 0; steps < most_steps && !settled; steps++) {
        double length;
        find_step(set);
        size_t stopper = take_step(set, &length);
        if (stopper != NONE) {
            // Only rounding can turn a newcomer straight back, and it would do so again.
            if (set->active[stopper] == newcomer && length == 0)
                barred[newcomer] = true;
            leave(set, stopper);
        }
        active_set_find_pull(set);
        if (stopper != NONE)
            continue;
        newcomer = most_pulled(set, barred);
        if (newcomer == NONE)
            settled = true;
        else
            enter(set, newcomer, copysign(1, set->pull[newcomer]));
    }
    free(barred);
    return settled && isfinite(padded_dot(set->x, set->pull, set->count));
}

double active_set_best_alone(const ActiveSet *set, size_t i, double pull, double curvature)
{
    double pull_at_zero = pull + curvature * set->x[i];
    double excess = fabs(pull_at_zero) - set->l1[i];
    if (excess > 0 && curvature > 0)
        return copysign(excess, pull_at_zero) / (curvature + set->l2[i]);
    return 0;
}

Sweep active_set_sweep(ActiveSet *set)
{
    Sweep sweep = {0};
    for (size_t i = 0; i < set->count; i++) {
        const double *row = active_set_row(set, i);
        double old = set->x[i], best = active_set_best_alone(set, i, set->pull[i], row[i]);
        if (best == old)
            continue;
        if (best == 0 || old == 0)
            sweep.zeros_changed = true;
        sweep.size += row[i] * (best - old) * (best - old);
        set->x[i] = best;
        padded_add(old - best, row, set->pull, set->count);
    }
    return sweep;
}

bool active_set_descend(ActiveSet *set, double negligible)
{
    enum { MOST_SWEEPS = 50 }; // if these do, little is left after the last
    double *start = COPY_OF(set->x, set->count);
    bool settled = false;
    active_set_forget(set);
    active_set_find_pull(set);
    for (size_t sweeps = 0; sweeps < MOST_SWEEPS && !settled; sweeps++)
        settled = active_set_sweep(set).size <= negligible;
    if (!settled)
        memcpy(set->x, start, set->count * sizeof *start);
    free(start);
    return settled;
}
