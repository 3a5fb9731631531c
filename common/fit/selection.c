#include "fit/selection.h"

#include "base/memory.h"

static const Factor *largest_factor(const RowLayout *layout)
{
    const Factor *largest = NULL;
    for (size_t f = 0; f < layout->factor_count; f++)
        if (!largest || layout->factors[f].levels > largest->levels)
            largest = &layout->factors[f];
    return largest;
}

// Levels come before dense columns, and the largest factor's first: its block is diagonal.
// The caller frees the list.
static size_t *in_cheap_order(const RowLayout *layout, const size_t *columns, size_t count)
{
    enum { DENSE, LEVEL, LARGEST };
    char *kind = NEW(char, layout->columns);
    memset(kind + layout->dense, LEVEL, layout->columns - layout->dense);
    const Factor *largest = largest_factor(layout);
    if (largest)
        for (size_t level = 0; level < largest->levels; level++)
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

void selection_factor_cheaply(Cholesky *factor, const Problem *problem, const size_t *columns,
                              size_t count)
{
    size_t *order = in_cheap_order(problem->layout, columns, count);
    cholesky_factor(factor, sums_gram(problem->sums), NULL, order, count);
    free(order);
}

// Only if some column is aliased does the user's order matter, and get paid for.
static size_t list_independent(Cholesky *factor, const Problem *problem, size_t *columns)
{
    selection_factor_cheaply(factor, problem, problem->columns, problem->count);
    if (factor->rank < problem->count) {
        if (problem->layout->factor_count)
            cholesky_factor(factor, sums_gram(problem->sums), NULL, problem->columns,
                            problem->count);
        size_t kept = list_kept(factor, columns);
        selection_factor_cheaply(factor, problem, columns, kept);
    }
    return list_kept(factor, columns);
}

bool column_is_idle(const Problem *problem, size_t column)
{
    if (!problem->has_bias)
        return sums_product(problem->sums, column, column).hi == 0;
    return column != BIAS_COLUMN && sums_deviation(problem->sums, column) == 0;
}

static size_t list_varying(const Problem *problem, size_t *columns)
{
    size_t count = 0;
    for (size_t i = 0; i < problem->count; i++)
        if (!column_is_idle(problem, problem->columns[i]))
            columns[count++] = problem->columns[i];
    size_t *order = in_cheap_order(problem->layout, columns, count);
    memcpy(columns, order, count * sizeof *order);
    free(order);
    return count;
}

static void set_status(Fit *fit, const size_t *columns, size_t count, CoefficientStatus status)
{
    for (size_t e = 0; e < fit->equations; e++)
        for (size_t i = 0; i < count; i++)
            fit->status[e * fit->width + columns[i]] = status;
}

static void make_alias_test(const Selection *selection, const Problem *problem, Fit *fit)
{
    size_t *aliased = NEW(size_t, problem->count), count = 0;
    for (size_t i = 0; i < problem->count; i++)
        if (fit->status[problem->columns[i]] == COEFFICIENT_ALIASED)
            aliased[count++] = problem->columns[i];
    if (count)
        alias_test_make(&fit->aliases, problem->layout, problem->sums, &selection->gram, aliased,
                        count);
    free(aliased);
}

void selection_make(Selection *selection, const Problem *problem, Fit *fit)
{
    bool penalised = is_penalised(&problem->method);
    *selection = (Selection){.index = NEW(size_t, problem->equations * problem->count)};
    size_t *columns = NEW(size_t, problem->count);
    size_t count = penalised ? list_varying(problem, columns)
                             : list_independent(&selection->gram, problem, columns);

    fit_init(fit, problem->equations, problem->layout->columns);
    fit->rank = problem->equations * count;
    set_status(fit, problem->references, problem->reference_count, COEFFICIENT_REFERENCE);
    set_status(fit, problem->columns, problem->count, COEFFICIENT_ALIASED);
    set_status(fit, columns, count, COEFFICIENT_ESTIMATED);
    // A penalty decides what the rows leave open, so its model can predict any row.
    if (!penalised)
        make_alias_test(selection, problem, fit);

    if (problem->method.rate > 0) {
        count = problem->count;
        memcpy(columns, problem->columns, count * sizeof *columns);
        set_status(fit, columns, count, COEFFICIENT_ESTIMATED);
    }
    // With an equation for every class, no penalty ties the biases down, so one is fixed.
    if (has_equation_for_each_class(problem) && problem->has_bias)
        fit->status[BIAS_COLUMN] = COEFFICIENT_REFERENCE;

    for (size_t i = 0; i < count; i++) {
        for (size_t e = 0; e < fit->equations; e++) {
            size_t number = e * fit->width + columns[i];
            if (fit->status[number] == COEFFICIENT_ESTIMATED)
                selection->index[selection->count++] = number;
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
    const RowLayout *layout = problem->layout;
    double *reach = NEW(double, layout->columns);
    for (size_t j = 0; j < layout->dense; j++) {
        Extent range = sums_range(problem->sums, j);
        reach[j] = fmax(fabs(range.least), fabs(range.most));
    }
    for (size_t f = 0; f < layout->factor_count; f++) {
        const Factor *factor = &layout->factors[f];
        for (size_t level = 0; level < factor->levels; level++)
            reach[factor->column[level]] = reach[factor->partner];
    }
    return reach;
}
