#include "absorb/aliases.h"

#include "base/memory.h"
#include "base/random.h"

// A breach by levels is this many times the tolerance, or of that order. Conjugate gradients leave
// far less than its reciprocal, and a row has about that chance of passing when it should not.
static const double margin = 1e7;

// A random mixture of the aliased columns, less its regression on the others and on the levels.
static void add_aliased_columns(AliasTest *test, const Absorption *absorption)
{
    const Reduction *reduction = &absorption->reduction;
    const Cholesky *factor = &absorption->factor;
    size_t count = reduction->count;
    double unit = sqrt(sums_unit_weight(absorption->problem->sums));
    DoubleDouble *mixture = NEW(DoubleDouble, 3 * count), *moments = mixture + count;
    DoubleDouble *regression = moments + count;
    Random random = {0};
    for (size_t k = 0; k < factor->count; k++) {
        double length = reduction->norms[k] > 0 ? reduction->norms[k] / unit : 1;
        if (!factor->kept[k])
            mixture[k] = dd((1 + random_uniform(&random)) / length);
    }
    triangle_multiply(&reduction->products, mixture, moments);
    cholesky_solve(factor, moments, regression);

    double *shares = NEW(double, count);
    test->tolerance = ALIAS_BREACH_ALLOWED;
    for (size_t k = 0; k < factor->count; k++) {
        shares[k] = dd_subtract(mixture[k], regression[k]).hi;
        test->tolerance += ALIAS_BREACH_ALLOWED * fabs(shares[k]) * reduction->norms[k] / unit;
    }
    reduction_expand(reduction, &absorption->system, shares, test->direction);
    free(shares);
    free(mixture);
}

// Values for the levels, by place, that add up to 0 in just the rows that can be predicted.
static bool find_null_vector(const Absorption *absorption, double *values, Error *error)
{
    const LevelSystem *system = &absorption->system;
    if (system->categories == 2) {
        const uint32_t *set = absorption->components.pairings[0].set;
        for (size_t place = 0; place < system->absorbed; place++)
            values[place] = place < system->first ? set[place] : -(double)set[place];
        return true;
    }
    Random random = {0};
    for (size_t place = system->first; place < system->absorbed; place++)
        values[place] = random_uniform(&random);
    return reduce_to_null_vector(system, values, error);
}

static bool add_unlinked_levels(AliasTest *test, const Absorption *absorption, Error *error)
{
    const LevelSystem *system = &absorption->system;
    double *values = NEW(double, system->absorbed);
    bool ok = find_null_vector(absorption, values, error);
    double scale = test->tolerance > 0 ? margin * test->tolerance : 1;
    test->tolerance += scale / margin;
    for (size_t place = 0; place < system->absorbed; place++)
        test->direction[system->column[place]] += scale * values[place];
    free(values);
    return ok;
}

bool absorbed_alias_test_make(AliasTest *test, const Absorption *absorption, Error *error)
{
    const Components *components = &absorption->components;
    bool has_aliases = absorption->factor.rank < absorption->factor.count;
    bool may_be_unlinked =
        components->count > 1 || (components->count == 1 && components->pairings[0].sets > 1);
    if (!has_aliases && !may_be_unlinked)
        return true;
    *test = (AliasTest){.direction = NEW(double, absorption->problem->layout->columns)};
    if (has_aliases)
        add_aliased_columns(test, absorption);
    return !may_be_unlinked || add_unlinked_levels(test, absorption, error);
}
