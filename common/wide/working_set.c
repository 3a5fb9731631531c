#include "wide/working_set.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/active_set.h"
#include "kernel/dot.h"
#include "sums/square.h"

typedef struct {
    size_t number;
    double pressure; // its gradient, over its penalty
} Candidate;

typedef struct {
    RowSystem *system;
    const Penalty *penalty;
    bool *is_member;
    size_t *members, count; // in order, so each equation's stand together
} WorkingSet;

static int by_falling_pressure(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    if (a->pressure != b->pressure)
        return a->pressure > b->pressure ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

// Returns whether any of those that join would not stay 0.
static bool admit_candidates(WorkingSet *set, const double *gradient)
{
    enum { FEWEST_TO_JOIN = 32 };
    const double likely = 0.9, tie = 1e-9;
    const Selection *selection = set->system->selection;
    Candidate *candidates = NULL;
    size_t count = 0;
    for (size_t i = 0; i < selection->count; i++) {
        size_t number = selection->index[i];
        if (fabs(gradient[number]) > likely * set->penalty->l1[number] && !set->is_member[number])
            APPEND(candidates, count,
                   (Candidate){number, fabs(gradient[number]) / set->penalty->l1[number]});
    }
    if (count)
        qsort(candidates, count, sizeof *candidates, by_falling_pressure);
    bool any_must_join = count && candidates[0].pressure > 1 + tie;
    count = smaller(count, FEWEST_TO_JOIN + set->count / 2);
    for (size_t i = 0; i < count; i++)
        set->is_member[candidates[i].number] = true;
    free(candidates);

    set->count = 0;
    for (size_t number = 0; number < set->system->size; number++)
        if (set->is_member[number])
            set->members[set->count++] = number;
    return any_must_join;
}

// Where the members of the equation at `start` end.
static size_t end_of_equation(const WorkingSet *set, size_t start)
{
    size_t width = set->system->problem->layout->columns, end = start;
    while (end < set->count && set->members[end] / width == set->members[start] / width)
        end++;
    return end;
}

enum { TOGETHER = 48 }; // members, whose tiles then stay in the second-level cache

// The part of the matrix where the members of two equations meet.
typedef struct {
    const Rows *rows;
    const double *columns, *curvature; // the first has one for each member
    size_t stride, first, end, other, other_end;
    ActiveSet *quadratic;
} EquationPair;

static void fill_panel(void *context, size_t task)
{
    const EquationPair *job = context;
    size_t first = job->first + task * TOGETHER, end = smaller(first + TOGETHER, job->end);
    size_t others = smaller(job->other_end, end) - job->other, stride = odd_stride(GRAM_TILE);
    double *curved = memory_aligned(TOGETHER * stride, sizeof *curved);
    for (size_t row = 0; row < job->rows->stride; row += GRAM_TILE) {
        size_t length = smaller(GRAM_TILE, job->rows->stride - row);
        const double *columns = job->columns + row;
        for (size_t i = first; i < end; i++)
            kernels->triple_products(
                job->curvature + row, rows_column(job->rows, BIAS_COLUMN) + row,
                columns + i * job->stride, length, curved + (i - first) * stride);
        kernels->products(
            &(Matrix){curved, stride, end - first, length},
            &(Matrix){columns + job->other * job->stride, job->stride, others, length}, 1,
            active_set_row(job->quadratic, first) + job->other, job->quadratic->stride);
    }
    free(curved);
}

static void fill_matrix(const WorkingSet *set, ActiveSet *quadratic)
{
    enum { WORTH_THREADS = 1 << 19 }; // entries of the members' columns
    RowSystem *system = set->system;
    const Rows *rows = &system->visit.rows;
    size_t width = system->problem->layout->columns, stride = odd_stride(rows->count);
    size_t threads = set->count * stride >= WORTH_THREADS ? parallel_threads() : 1;
    double *columns = memory_aligned(set->count * stride, sizeof *columns);
    for (size_t i = 0; i < set->count; i++)
        row_system_column(system, set->members[i] % width, columns + i * stride);
    EquationPair job = {rows, columns, .stride = stride, .quadratic = quadratic};
    for (; job.first < set->count; job.first = job.end) {
        job.end = end_of_equation(set, job.first);
        for (job.other = 0; job.other < job.end; job.other = job.other_end) {
            job.other_end = end_of_equation(set, job.other);
            job.curvature = link_curvatures(&system->link, rows, set->members[job.first] / width,
                                            set->members[job.other] / width);
            parallel_each(round_up(job.end - job.first, TOGETHER) / TOGETHER, threads, fill_panel,
                          &job);
        }
    }
    for (size_t i = 0; i < set->count; i++)
        for (size_t j = 0; j < i; j++)
            active_set_row(quadratic, j)[i] = active_set_row(quadratic, i)[j];
    free(columns);
}

// The bias has no penalty, so it is measured from where it stands.
static double value_at(const WorkingSet *set, const double *b, size_t number)
{
    return set->penalty->l1[number] > 0 ? b[number] : 0;
}

static bool solve_members(const WorkingSet *set, const double *b, const double *gradient,
                          double *step)
{
    ActiveSet quadratic;
    active_set_init(&quadratic, set->count);
    fill_matrix(set, &quadratic);
    for (size_t i = 0; i < set->count; i++)
        quadratic.x[i] = value_at(set, b, set->members[i]);
    active_set_multiply(&quadratic, quadratic.x, quadratic.target);
    for (size_t i = 0; i < set->count; i++) {
        size_t number = set->members[i];
        quadratic.target[i] += gradient[number];
        quadratic.x[i] += step[number];
        quadratic.l1[i] = set->penalty->l1[number];
        quadratic.l2[i] = set->penalty->l2[number];
    }
    bool solved = active_set_solve(&quadratic);
    for (size_t i = 0; i < set->count; i++)
        step[set->members[i]] = quadratic.x[i] - value_at(set, b, set->members[i]);
    active_set_free(&quadratic);
    return solved;
}

static bool is_too_large(const WorkingSet *set)
{
    enum { SMALL = 200 };
    const RowSystem *system = set->system;
    return set->count > SMALL + 2 * system->visit.rows.count * system->problem->equations &&
           set->penalty->l2[set->members[set->count - 1]] > 0;
}

WorkingSetOutcome working_set_step(RowSystem *system, const Penalty *penalty, const double *b,
                                   const double *gradient, double *step)
{
    const Selection *selection = system->selection;
    WorkingSet set = {system, penalty, NEW(bool, system->size), NEW(size_t, selection->count)};
    for (size_t i = 0; i < selection->count; i++) {
        size_t number = selection->index[i];
        set.is_member[number] = b[number] != 0 || penalty->l1[number] == 0;
        set.count += set.is_member[number];
    }
    memset(step, 0, system->size * sizeof *step);
    double *remaining = NEW(double, system->size); // the gradient, after the step
    WorkingSetOutcome outcome = WORKING_SET_SOLVED;
    admit_candidates(&set, gradient);
    do {
        if (is_too_large(&set))
            outcome = WORKING_SET_TOO_LARGE;
        else if (!solve_members(&set, b, gradient, step))
            outcome = WORKING_SET_FAILED;
        if (outcome != WORKING_SET_SOLVED)
            break;
        row_system_multiply(system, step, remaining);
        for (size_t i = 0; i < system->size; i++)
            remaining[i] = gradient[i] - remaining[i];
    } while (admit_candidates(&set, remaining));
    free(remaining);
    free(set.is_member);
    free(set.members);
    return outcome;
}
