#include "wide/row_system.h"

#include "base/memory.h"
#include "kernel/dot.h"

bool row_system_init(RowSystem *system, const Problem *problem, const Selection *selection,
                     bool exact, Error *error)
{
    const RowLayout *layout = problem->layout;
    size_t width = layout->columns;
    *system = (RowSystem){problem,
                          selection,
                          coefficient_count(problem),
                          exact,
                          .centre = NEW(double, width),
                          .factor_of = NEW(uint32_t, width),
                          .level_of = NEW(uint32_t, width),
                          .projected = NEW(DoubleDouble, width)};
    for (size_t i = 1; problem->has_bias && i < problem->count; i++)
        system->centre[problem->columns[i]] = sums_mean(problem->sums, problem->columns[i]);
    for (uint32_t f = 0; f < layout->factor_count; f++) {
        for (uint32_t level = 0; level < layout->factors[f].levels; level++) {
            system->factor_of[layout->factors[f].column[level]] = f;
            system->level_of[layout->factors[f].column[level]] = level;
        }
    }
    if (!dataset_load_chunk(&problem->data, &system->visit)) {
        *error = system->visit.error;
        return false;
    }
    system->eta = NEW(double, (problem->equations * system->visit.rows.stride));
    system->curved = NEW(double, system->visit.rows.stride);
    return true;
}

void row_system_free(RowSystem *system)
{
    visit_free(&system->visit);
    buffer_free(&system->link.memory);
    free(system->centre);
    free(system->factor_of);
    free(system->level_of);
    free(system->eta);
    free(system->curved);
    free(system->projected);
}

static void centre_gradient(const RowSystem *system, const DoubleDouble *raw, double *out)
{
    size_t width = system->problem->layout->columns;
    const double total = raw[BIAS_COLUMN].hi;
    for (size_t j = 0; system->exact && j < width; j++)
        out[j] = dd_subtract(raw[j], dd_multiply(dd(system->centre[j]), raw[BIAS_COLUMN])).hi;
    for (size_t j = 0; !system->exact && j < width; j++)
        out[j] = raw[j].hi - system->centre[j] * total;
}

void row_system_project(const RowSystem *system, const double *r, double *out)
{
    const RowLayout *layout = system->problem->layout;
    memset(system->projected, 0, layout->columns * sizeof *system->projected);
    rows_project(layout, &system->visit.rows, r, system->exact, system->projected);
    centre_gradient(system, system->projected, out);
}

void row_system_move(RowSystem *system, const double *b, const DoubleDouble *raw_gradient,
                     double *gradient)
{
    const Rows *rows = &system->visit.rows;
    size_t width = system->problem->layout->columns;
    link_rows(&system->link, equations_of(system->problem), rows, b, system->exact);
    for (size_t e = 0; e < system->problem->equations; e++) {
        if (raw_gradient)
            centre_gradient(system, raw_gradient + e * width, gradient + e * width);
        else
            row_system_project(system, system->link.residual + e * rows->stride,
                               gradient + e * width);
    }
}

static double combine_centres(const RowSystem *system, const double *x)
{
    DoubleDouble total = dd(0);
    size_t width = system->problem->layout->columns, whole = width / ROW_GROUP * ROW_GROUP;
    kernels->project(&(Matrix){system->centre, 0, 1, whole}, x, true, &total);
    return total.hi + dot(system->centre + whole, x + whole, width - whole);
}

void row_system_combine(const RowSystem *system, const double *x, double *eta)
{
    const Rows *rows = &system->visit.rows;
    rows_combine_nonzero(system->problem->layout, rows, x, NULL, system->exact, eta);
    padded_add(-combine_centres(system, x), rows_column(rows, BIAS_COLUMN), eta, rows->count);
}

void row_system_multiply(RowSystem *system, const double *x, double *out)
{
    const Rows *rows = &system->visit.rows;
    size_t equations = system->problem->equations, width = system->problem->layout->columns;
    for (size_t e = 0; e < equations; e++)
        row_system_combine(system, x + e * width, system->eta + e * rows->stride);
    for (size_t e = 0; e < equations; e++) {
        memset(system->curved, 0, rows->stride * sizeof *system->curved);
        for (size_t f = 0; f < equations; f++) {
            const double *curvature =
                link_curvatures(&system->link, rows, larger(e, f), smaller(e, f));
            for (size_t row = 0; row < rows->count; row++)
                system->curved[row] += curvature[row] * system->eta[f * rows->stride + row];
        }
        row_system_project(system, system->curved, out + e * width);
    }
}

void row_system_column(const RowSystem *system, size_t column, double *out)
{
    const RowLayout *layout = system->problem->layout;
    const Rows *rows = &system->visit.rows;
    if (column < layout->dense) {
        memcpy(out, rows_column(rows, column), rows->stride * sizeof *out);
    } else {
        const Factor *factor = &layout->factors[system->factor_of[column]];
        const int32_t *codes = rows_codes(rows, factor->category),
                      level = (int32_t)system->level_of[column];
        for (size_t row = 0; row < rows->stride; row++)
            out[row] = codes[row] == level ? rows_column(rows, factor->partner)[row] : 0;
    }
    padded_add(-system->centre[column], rows_column(rows, BIAS_COLUMN), out, rows->count);
}

void row_system_uncentre(const RowSystem *system, double *step)
{
    const Problem *problem = system->problem;
    size_t width = problem->layout->columns;
    for (size_t e = 0; e < problem->equations; e++)
        step[e * width + BIAS_COLUMN] -= combine_centres(system, step + e * width);
    // With an equation for each class, the first one's bias stays 0.
    for (size_t e = problem->equations; has_equation_for_each_class(problem) && e--;)
        step[e * width + BIAS_COLUMN] -= step[BIAS_COLUMN];
}
