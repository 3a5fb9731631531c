#include "fit/selection.h"

#include "base/memory.h"

// Levels come before dense columns, and the largest factor's first: its block is diagonal.
static size_t *in_cheap_order(const Shape *shape, const size_t *columns, size_t count)
{
    enum { DENSE, LEVEL, LARGEST };
    const Factor *largest = NULL;
    for (size_t f = 0; f < shape->factor_count; f++)
        largest =
            !largest || shape->factors[f].levels > largest->levels ? &shape->factors[f] : largest;
    char *kind = NEW(char, shape->columns);
    memset(kind + shape->dense, LEVEL, shape->columns - shape->dense);
    for (size_t level = 0; largest && level < largest->levels; level++)
        kind[largest->column[level]] = LARGEST;
    size_t *order = NEW(size_t, count), placed = 0;
    for (int wanted = LARGEST; wanted >= DENSE; wanted--)
        for (size_t i = 0; i < count; i++)
            if (kind[columns[i]] == wanted)
                order[placed++] = columns[i];
    free(kind);
    return order;
}

static size_t list_kept(const Cholesky *factor, size_t *columns)
{
    size_t count = 0;
    for (size_t i = 0; i < factor->count; i++)
        if (factor->kept[i])
            columns[count++] = factor->index[i];
    return count;
}

static void factor_cheaply(Cholesky *factor, const Problem *problem, const size_t *columns,
                           size_t count)
{
    size_t *order = in_cheap_order(problem->shape, columns, count);
    cholesky_factor(factor, &problem->sums->gram, NULL, order, count);
    free(order);
}

// Only if some column is aliased does the user's order matter, and get paid for.
static size_t list_independent(Cholesky *factor, const Problem *problem, size_t *columns)
{
    factor_cheaply(factor, problem, problem->columns, problem->count);
    if (factor->rank < problem->count) {
        if (problem->shape->factor_count)
            cholesky_factor(factor, &problem->sums->gram, NULL, problem->columns, problem->count);
        factor_cheaply(factor, problem, columns, list_kept(factor, columns));
    }
    return list_kept(factor, columns);
}

static size_t list_varying(const Problem *problem, size_t *columns)
{
    size_t count = 0;
    for (size_t i = 0; i < problem->count; i++) {
        size_t column = problem->columns[i];
        bool constant = problem->has_bias
                            ? column != BIAS_COLUMN && sums_deviation(problem->sums, column) == 0
                            : triangle_at(&problem->sums->gram, column, column)->hi == 0;
        if (!constant)
            columns[count++] = column;
    }
    size_t *order = in_cheap_order(problem->shape, columns, count);
    memcpy(columns, order, count * sizeof *order);
    free(order);
    return count;
}

void selection_make(Selection *selection, const Problem *problem, Fit *fit)
{
    size_t width = problem->shape->columns, equations = equation_count(problem);
    size_t *columns = COPY_OF(problem->columns, problem->count);
    *selection = (Selection){.index = NEW(size_t, equations * problem->count)};
    size_t count = is_penalised(&problem->method)
                       ? list_varying(problem, columns)
                       : list_independent(&selection->gram, problem, columns);
    if (problem->method.rate > 0)
        memcpy(columns, problem->columns, (count = problem->count) * sizeof *columns);

    *fit =
        (Fit){.equations = equations, .estimate = NEW(double, equations *width), .converged = true};
    fit->rank = equations * (is_penalised(&problem->method) ? count : selection->gram.rank);
    for (size_t i = 0; i < equations * problem->count; i++)
        fit->estimate[i / problem->count * width + problem->columns[i % problem->count]] = NAN;
    for (size_t i = 0; i < count; i++) {
        for (size_t e = 0; e < equations; e++) {
            fit->estimate[e * width + columns[i]] = 0;
            // With an equation for every class, no penalty ties the biases down, so one is fixed.
            if (e || columns[i] != BIAS_COLUMN || equations != problem->class_count)
                selection->index[selection->count++] = e * width + columns[i];
        }
    }
    free(columns);
}

void selection_free(Selection *selection)
{
    free(selection->index);
    cholesky_free(&selection->gram);
}

double *column_reaches(const Problem *problem)
{
    const Shape *shape = problem->shape;
    double *reach = NEW(double, shape->columns);
    for (size_t j = 0; j < shape->dense; j++)
        reach[j] = fmax(fabs(problem->sums->ranges[j].least), fabs(problem->sums->ranges[j].most));
    for (const Factor *factor = shape->factors; factor < shape->factors + shape->factor_count;
         factor++)
        for (size_t level = 0; level < factor->levels; level++)
            reach[factor->column[level]] = reach[factor->partner];
    return reach;
}

void fit_free(Fit *fit)
{
    free(fit->estimate);
    free(fit->separating);
    root_free(&fit->root);
    *fit = (Fit){0};
}
