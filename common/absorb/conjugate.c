#include "absorb/conjugate.h"

#include "base/memory.h"
#include "fit/reason.h"

double *conjugate_scales(const LevelSystem *system)
{
    // A level whose rows the first category explains wholly has nothing left but rounding.
    const double rounding = 1e-13;
    size_t first = system->first;
    double *explained = NEW(double, system->count - first);
    for (size_t place = 0; place < first; place++) {
        SparseRow row = sparse_row(&system->crossings, place);
        double inverse = row.count ? 1 / system->diagonal[place].hi : 0;
        for (size_t k = 0; k < row.count; k++)
            explained[row.column[k]] += row.value[k].hi * row.value[k].hi * inverse;
    }
    double *scale = NEW(double, system->count - first);
    for (size_t place = first; place < system->absorbed; place++) {
        double square = system->diagonal[place].hi, left = square - explained[place - first];
        if (left > rounding * square)
            scale[place - first] = 1 / left;
    }
    free(explained);
    return scale;
}

// Only the absorbed places of `out` mean anything; `x` is 0 in the others.
static void multiply(const LevelSystem *system, const PanelEntry *x, PanelEntry *out)
{
    size_t first = system->first;
    memset(out, 0, (system->count - first) * sizeof *out);
    for (size_t place = 0; place < first; place++) {
        SparseRow row = sparse_row(&system->crossings, place);
        if (row.count)
            kernels->add_outer_product(&row, -1 / system->diagonal[place].hi, x, out);
    }
    for (size_t place = first; place < system->absorbed; place++) {
        SparseRow row = sparse_row(&system->crossings, place);
        if (row.count)
            kernels->add_row_and_column(&row, place - first, x, out);
        for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
            out[place - first].lane[lane] +=
                system->diagonal[place].hi * x[place - first].lane[lane];
    }
}

typedef struct {
    const ConjugateJob *job;
    size_t count; // of the unknowns
    PanelEntry *direction, *product;
    PanelEntry size, goal; // of the residual, squared and scaled
} Iteration;

static PanelEntry residual_size(const Iteration *iteration)
{
    const ConjugateJob *job = iteration->job;
    PanelEntry size = {0};
    for (size_t i = 0; i < iteration->count; i++)
        for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
            size.lane[lane] +=
                job->residual[i].lane[lane] * job->residual[i].lane[lane] * job->scale[i];
    return size;
}

static bool is_solved(const Iteration *iteration, size_t lane)
{
    return iteration->size.lane[lane] <= iteration->goal.lane[lane];
}

static bool all_are_solved(const Iteration *iteration)
{
    for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
        if (!is_solved(iteration, lane))
            return false;
    return true;
}

// The new direction is the scaled residual, and that share of the old one.
static void turn(Iteration *iteration, PanelEntry kept)
{
    const ConjugateJob *job = iteration->job;
    PanelEntry *direction = iteration->direction;
    for (size_t i = 0; i < iteration->count; i++)
        for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
            direction[i].lane[lane] = job->scale[i] * job->residual[i].lane[lane] +
                                      kept.lane[lane] * direction[i].lane[lane];
}

// A lane that is solved stands still, since going on would only chase its rounding.
static PanelEntry step_lengths(const Iteration *iteration)
{
    PanelEntry curvature = {0}, length = {0};
    for (size_t i = 0; i < iteration->count; i++)
        for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
            curvature.lane[lane] +=
                iteration->direction[i].lane[lane] * iteration->product[i].lane[lane];
    for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
        if (!is_solved(iteration, lane))
            length.lane[lane] = iteration->size.lane[lane] / curvature.lane[lane];
    return length;
}

static void take_step(Iteration *iteration)
{
    const ConjugateJob *job = iteration->job;
    multiply(job->system, iteration->direction, iteration->product);
    PanelEntry length = step_lengths(iteration);
    for (size_t i = 0; i < iteration->count; i++) {
        for (size_t lane = 0; lane < PANEL_WIDTH; lane++) {
            job->x[i].lane[lane] += length.lane[lane] * iteration->direction[i].lane[lane];
            job->residual[i].lane[lane] -= length.lane[lane] * iteration->product[i].lane[lane];
        }
    }
    PanelEntry before = iteration->size, kept = {0};
    iteration->size = residual_size(iteration);
    for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
        if (!is_solved(iteration, lane))
            kept.lane[lane] = iteration->size.lane[lane] / before.lane[lane];
    turn(iteration, kept);
}

// Levels that mix well take ten steps, and a chain of them one for each link.
static size_t step_limit(const LevelSystem *system)
{
    enum { FEWEST = 2000, MOST_FOR_A_LEVEL = 50 }; // but for rounding, one for each would do
    const size_t most_cells_visited = 10000000000; // about half a minute
    size_t cells = system->crossings.start[system->absorbed] + system->absorbed;
    return larger(FEWEST, smaller(MOST_FOR_A_LEVEL * system->absorbed, most_cells_visited / cells));
}

bool conjugate_solve(const ConjugateJob *job, Error *error)
{
    const LevelSystem *system = job->system;
    Iteration iteration = {.job = job,
                           .count = system->absorbed - system->first,
                           .direction = NEW(PanelEntry, system->count - system->first),
                           .product = NEW(PanelEntry, system->count - system->first)};
    iteration.size = residual_size(&iteration);
    for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
        iteration.goal.lane[lane] =
            fmax(job->tolerance * job->tolerance * iteration.size.lane[lane],
                 job->negligible.lane[lane]);
    turn(&iteration, (PanelEntry){0});

    size_t steps = 0, limit = step_limit(system);
    while (steps < limit && !all_are_solved(&iteration)) {
        take_step(&iteration);
        steps++;
    }
    free(iteration.direction);
    free(iteration.product);
    if (all_are_solved(&iteration))
        return true;
    return fail_because(
        error, REASON_LEVELS_UNLINKED,
        "the levels of the absorbed categories had not converged after %zu steps: too few rows link them",
        steps);
}
