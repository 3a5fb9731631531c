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

static void add_tie(AliasTest *test, const LevelSystem *system, const double *tie)
{
    double scale = test->tolerance > 0 ? margin * test->tolerance : 1;
    test->tolerance += scale / margin;
    for (size_t place = 0; place < system->absorbed; place++)
        test->direction[system->column[place]] += scale * tie[place];
}

void absorbed_alias_test_make(AliasTest *test, const Absorption *absorption, const double *tie)
{
    bool has_aliases = absorption->factor.rank < absorption->factor.count;
    if (!has_aliases && !tie)
        return;
    *test = (AliasTest){.direction = NEW(double, absorption->problem->layout->columns)};
    if (has_aliases)
        add_aliased_columns(test, absorption);
    if (tie)
        add_tie(test, &absorption->system, tie);
}
