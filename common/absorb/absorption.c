#include "absorb/absorption.h"

#include "absorb/aliases.h"
#include "absorb/ties.h"
#include "base/memory.h"

static void mark_levels_and_columns(const Absorption *absorption, Fit *fit)
{
    const Problem *problem = absorption->problem;
    for (size_t i = 0; i < problem->count; i++)
        fit->status[problem->columns[i]] = COEFFICIENT_ESTIMATED;
    // Absorbed references are solved for with the rest, and only then is one of them made 0.
    for (size_t i = 0; i < problem->reference_count; i++) {
        size_t column = problem->references[i];
        fit->status[column] = is_absorbed_column(&absorption->system, column)
                                  ? COEFFICIENT_ESTIMATED
                                  : COEFFICIENT_REFERENCE;
    }
}

// Absorbed levels span the bias, unless a penalty holds them. The caller frees the list.
static size_t *list_reduced(const Absorption *absorption, Fit *fit, size_t *count)
{
    const Problem *problem = absorption->problem;
    bool penalised = is_penalised(&problem->method);
    size_t *columns = NULL;
    *count = 0;
    for (size_t i = 0; i < problem->count; i++) {
        size_t column = problem->columns[i];
        if (is_absorbed_column(&absorption->system, column))
            continue;
        if (penalised && column_is_idle(problem, column))
            fit->status[column] = COEFFICIENT_ALIASED;
        else if (penalised || column != BIAS_COLUMN || !absorption->system.categories)
            APPEND(columns, *count, column);
    }
    return columns;
}

static bool reduce_columns(Absorption *absorption, Fit *fit, size_t *count, Error *error)
{
    const RowLayout *layout = absorption->problem->layout;
    size_t *columns = list_reduced(absorption, fit, count), listed = *count;
    if (layout_sums_target(layout))
        APPEND(columns, listed, layout->dense - 1);
    bool ok = reduction_make(&absorption->reduction, &absorption->system, columns, listed,
                             FINE_TOLERANCE, error);
    free(columns);
    return ok;
}

// The first `count` reduced columns. Without `norms`, each is judged beside what is left of it.
static void factor_columns(Absorption *absorption, size_t count, const double *norms)
{
    size_t *numbers = NEW(size_t, count);
    for (size_t k = 0; k < count; k++)
        numbers[k] = k;
    cholesky_factor_reduced(&absorption->factor, &absorption->reduction.products, norms, numbers,
                            count);
    free(numbers);
}

bool absorption_factor_all(Absorption *absorption, size_t count)
{
    factor_columns(absorption, count, NULL);
    return absorption->factor.rank == count;
}

// The factor's own would count the room that its test of rank leaves for the conjugate gradients.
double absorption_condition(const Absorption *absorption)
{
    const Reduction *reduction = &absorption->reduction;
    const LevelSystem *system = &absorption->system;
    double *lengths = NEW(double, reduction->count);
    size_t *kept = NEW(size_t, reduction->count), count = 0;
    for (size_t k = 0; k < absorption->factor.count; k++) {
        lengths[k] = sqrt(system->diagonal[system->place[reduction->columns[k]]].hi);
        if (absorption->factor.kept[k])
            kept[count++] = k;
    }
    Cholesky factor = {0};
    cholesky_factor_reduced(&factor, &reduction->products, lengths, kept, count);
    double condition = factor.rank == count ? factor.condition : INFINITY;
    cholesky_free(&factor);
    free(kept);
    free(lengths);
    return condition;
}

// The rank of the absorbed levels, and the ties among them.
static bool find_ties(Absorption *absorption, Ties *ties, size_t *rank, Error *error)
{
    const LevelSystem *system = &absorption->system;
    Components *components = &absorption->components;
    components_find(components, system);
    if (system->categories > 2 && !ties_find(ties, system, error))
        return false;
    if (system->categories == 2) {
        const uint32_t *set = components->pairings[0].set;
        ties->mixture = NEW(double, system->absorbed);
        for (size_t place = 0; place < system->absorbed; place++)
            ties->mixture[place] = place < system->first ? set[place] : -(double)set[place];
    }
    ties->count = larger(ties->count, components->ties);
    *rank = components->levels - ties->count;
    return true;
}

static bool find_rank(Absorption *absorption, size_t count, Fit *fit, Error *error)
{
    const Cholesky *factor = &absorption->factor;
    if (is_penalised(&absorption->problem->method)) {
        fit->rank = absorption->problem->count;
        return absorption_factor_all(absorption, count) || fail_to_settle_collinear(error);
    }
    factor_columns(absorption, count, absorption->reduction.norms);
    for (size_t k = 0; k < count; k++)
        if (!factor->kept[k])
            fit->status[absorption->reduction.columns[k]] = COEFFICIENT_ALIASED;
    Ties ties = {0};
    size_t rank_of_levels = 0;
    bool ok = find_ties(absorption, &ties, &rank_of_levels, error);
    fit->rank = rank_of_levels + factor->rank;
    // Each category after the first has one tie, by which all its levels move alike.
    bool has_unlinked_levels = ok && ties.count > absorption->components.count;
    absorbed_alias_test_make(&fit->aliases, absorption, has_unlinked_levels ? ties.mixture : NULL);
    free(ties.mixture);
    return ok;
}

bool absorption_start(Absorption *absorption, const Problem *problem, Fit *fit, Error *error)
{
    *absorption = (Absorption){.problem = problem};
    if (is_penalised(&problem->method))
        penalty_of_problem(&absorption->penalty, problem);
    level_system_make(&absorption->system, problem->layout, sums_gram(problem->sums),
                      sums_levels(problem->sums), absorption->penalty.l2);
    fit_init(fit, 1, problem->layout->columns);
    mark_levels_and_columns(absorption, fit);
    size_t count;
    return reduce_columns(absorption, fit, &count, error) &&
           find_rank(absorption, count, fit, error);
}

void absorption_free(Absorption *absorption)
{
    penalty_free(&absorption->penalty);
    level_system_free(&absorption->system);
    components_free(&absorption->components);
    reduction_free(&absorption->reduction);
    cholesky_free(&absorption->factor);
}

double absorption_solve(const Absorption *absorption, double *b)
{
    const Reduction *reduction = &absorption->reduction;
    size_t target = reduction->count - 1;
    const DoubleDouble *moments = triangle_at(&reduction->products, target, 0);
    DoubleDouble *solution = NEW(DoubleDouble, reduction->count);
    cholesky_solve(&absorption->factor, moments, solution);
    double squares = dd_subtract(moments[target], kernels->dd_dot(moments, solution, target)).hi;

    // The residual is the target less the fit, so the fit is this combination, less the target.
    double *shares = NEW(double, reduction->count);
    for (size_t k = 0; k < target; k++)
        shares[k] = solution[k].hi;
    shares[target] = -1;
    reduction_expand(reduction, &absorption->system, shares, b);
    b[reduction->columns[target]] = 0;
    free(shares);
    free(solution);
    return fmax(squares, 0);
}
