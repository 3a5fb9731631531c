#include "path/level_descent.h"

#include "base/memory.h"

// Of two columns, each less its mean if there is a bias. One at least is dense.
static double product_of(const Problem *problem, size_t i, size_t j)
{
    if (!problem->has_bias)
        return sums_product(problem->sums, i, j).hi;
    if (i == BIAS_COLUMN || j == BIAS_COLUMN)
        return i == j ? sums_weight(problem->sums) : 0;
    return sums_centred(problem->sums, i, j).hi;
}

static void add_entry(LevelDescent *descent, size_t i, size_t j, double value)
{
    SparseColumn *column = &descent->columns[i];
    APPEND(column->entries, column->count, (SparseEntry){j, value});
}

static void add_pair(LevelDescent *descent, size_t i, size_t j, double value)
{
    if (value == 0)
        return;
    add_entry(descent, i, j, value);
    add_entry(descent, j, i, value);
}

static void add_crossings(LevelDescent *descent, const Problem *problem, const Selection *selection)
{
    size_t *past_place = NEW(size_t, problem->layout->columns); // 0 for one that is not selected
    for (size_t i = 0; i < selection->count; i++)
        past_place[selection->index[i]] = i + 1;
    SparseRows crossings = {0};
    level_sums_list_crossings(sums_levels(problem->sums), NULL, &crossings);
    for (size_t column = 0; column < crossings.count; column++) {
        SparseRow row = sparse_row(&crossings, column);
        for (size_t k = 0; k < row.count; k++)
            if (past_place[column] && past_place[row.column[k]])
                add_pair(descent, past_place[column] - 1, past_place[row.column[k]] - 1,
                         row.value[k].hi);
    }
    sparse_rows_free(&crossings);
    free(past_place);
}

void level_descent_make(LevelDescent *descent, const Problem *problem, const Selection *selection,
                        ActiveSet *set)
{
    const Sums *sums = problem->sums;
    const size_t *index = selection->index;
    size_t count = selection->count, dense = problem->layout->dense, target = dense - 1;
    *descent = (LevelDescent){count, NEW(SparseColumn, count), NEW(double, count)};
    for (size_t i = 0; i < count; i++) {
        size_t own = index[i];
        add_entry(descent, i, i,
                  own < dense ? product_of(problem, own, own) : sums_product(sums, own, own).hi);
        if (own >= dense && problem->has_bias)
            descent->centring[i] =
                sums_product(sums, own, BIAS_COLUMN).hi / sqrt(sums_weight(sums));
        set->target[i] = own == BIAS_COLUMN ? sums_product(sums, own, target).hi
                                            : product_of(problem, own, target);
    }
    for (size_t i = 0; i < count; i++) {
        if (index[i] >= dense)
            continue;
        for (size_t j = 0; j < count; j++)
            if (index[j] > index[i])
                add_pair(descent, i, j, product_of(problem, index[i], index[j]));
    }
    add_crossings(descent, problem, selection);
}

void level_descent_free(LevelDescent *descent)
{
    for (size_t i = 0; i < descent->count; i++)
        free(descent->columns[i].entries);
    free(descent->columns);
    free(descent->centring);
    *descent = (LevelDescent){0};
}

// While it runs, the set's pull lacks u times `shared`, which is u'x.
static void move_pull(const LevelDescent *descent, ActiveSet *set, size_t i, double change,
                      double *shared)
{
    const SparseColumn *column = &descent->columns[i];
    for (size_t k = 0; k < column->count; k++)
        set->pull[column->entries[k].place] -= change * column->entries[k].value;
    *shared += change * descent->centring[i];
}

// Returns its size, as a Sweep has it.
static double sweep(const LevelDescent *descent, ActiveSet *set, double *shared)
{
    double size = 0;
    for (size_t i = 0; i < descent->count; i++) {
        double centring = descent->centring[i];
        double curvature = descent->columns[i].entries->value - centring * centring;
        double best = active_set_best_alone(set, i, set->pull[i] + centring * *shared, curvature);
        double change = best - set->x[i];
        if (change == 0)
            continue;
        size += curvature * change * change;
        set->x[i] = best;
        move_pull(descent, set, i, change, shared);
    }
    return size;
}

// Sweeps that shrink by a steady ratio have so many times the last one's size still to go.
static double size_to_go(double size, double size_before)
{
    if (size == 0)
        return 0;
    double ratio = sqrt(size / size_before);
    return ratio < 1 ? size / ((1 - ratio) * (1 - ratio)) : INFINITY;
}

bool level_descent_run(const LevelDescent *descent, ActiveSet *set, double negligible)
{
    enum { MOST_SWEEPS = 5000 }; // which cost about what a factor of the whole matrix does
    double *start = COPY_OF(set->x, set->count), shared = 0, size = INFINITY;
    memcpy(set->pull, set->target, set->stride * sizeof *set->pull);
    for (size_t i = 0; i < set->count; i++)
        move_pull(descent, set, i, set->x[i], &shared);
    bool settled = false;
    for (size_t sweeps = 0; sweeps < MOST_SWEEPS && !settled; sweeps++) {
        double size_before = size;
        size = sweep(descent, set, &shared);
        // So far below what matters, a sweep is rounding, and has no steady ratio.
        settled = size_to_go(size, size_before) <= negligible || size <= 1e-8 * negligible;
    }
    for (size_t i = 0; i < set->count; i++)
        set->pull[i] += descent->centring[i] * shared;
    if (!settled)
        memcpy(set->x, start, set->count * sizeof *start);
    free(start);
    return settled;
}
