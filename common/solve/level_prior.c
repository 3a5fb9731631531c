#include "solve/level_prior.h"

#include "base/memory.h"

void level_prior_init(LevelPrior *prior, const Problem *problem)
{
    *prior = (LevelPrior){problem, NEW(DoubleDouble, coefficient_count(problem)), 1,
                          level_weights_of_one(problem->layout)};
}

void level_prior_free(LevelPrior *prior)
{
    free(prior->gradient);
    free(prior->kept);
    triangle_free(&prior->information);
}

static void list_outcomes(const LevelTally *tally, size_t column, double *out)
{
    for (size_t outcome = 0; outcome < level_tally_outcome_count(tally); outcome++)
        out[outcome] = level_tally_outcome(tally, outcome, column);
}

// The prior weighs as much as one event. The level weighs as much as the events that it would have
// at the table's rate, or all but one of those that it has, if that is more.
static double share_to_move(const LevelTally *tally, size_t column)
{
    const Problem *problem = tally->problem;
    double level[MOST_CLASSES], table[MOST_CLASSES], class_weights[MOST_CLASSES];
    list_outcomes(tally, column, level);
    list_outcomes(tally, BIAS_COLUMN, table);
    TargetTotals totals = target_totals(problem, class_weights);
    EventCount events = problem->layout->family->count_events(level, table, &totals);
    double unit = sums_unit_weight(problem->sums);
    return 1 / (1 + fmax(events.expected / unit, events.observed / unit - 1));
}

static bool centre(Newton *simpler, const double *moved, Error *error)
{
    size_t width = simpler->problem->layout->columns;
    bool *fixed = NEW(bool, width);
    for (size_t j = BIAS_COLUMN + 1; j < width; j++)
        fixed[j] = true;
    bool ok =
        newton_run(simpler, &(NewtonJob){simpler->b, .fixed = fixed, .level_weight = moved}, error);
    free(fixed);
    return ok;
}

static bool wants_information(const Problem *problem)
{
    bool is_classical =
        problem->method.errors == ERRORS_CLASSICAL && !has_sampling_weights(problem);
    return !is_classical && !problem->method.without_errors && !problem->layout->absorbs;
}

bool level_prior_add(LevelPrior *prior, const LevelTally *tally, size_t category, Newton *simpler,
                     Error *error)
{
    // A row's weight is the product of its levels': what earlier categories kept, and this one
    // moves.
    const Problem *problem = prior->problem;
    const Factor *factor = &problem->layout->factors[category];
    double *moved = COPY_OF(prior->kept, problem->layout->columns);
    for (size_t level = 0; level < factor->levels; level++) {
        size_t column = factor->column[level];
        moved[column] = share_to_move(tally, column);
        prior->kept[column] = 1 - moved[column];
    }

    // Centring moves simpler->b, whose predictions are p. With s the share moved, the pass gives
    // the sum of s w (y - p) x. To take that from the score is to replace y by (1 - s) y + s p.
    Pass pass = {0};
    Query query = {.b = simpler->b,
                   .matrix = wants_information(problem) ? MATRIX_HESSIAN : MATRIX_NONE,
                   .exact = true,
                   .level_weight = moved};
    bool ok = centre(simpler, moved, error) && pass_once(problem, &query, &pass, error);
    if (ok)
        kernels->dd_axpy(dd(-1), pass.gradient, prior->gradient, coefficient_count(problem));
    if (ok && query.matrix != MATRIX_NONE) {
        triangle_grow(&prior->information, coefficient_count(problem));
        triangle_add(&prior->information, pass_matrix(&pass));
    }
    pass_free(&pass);
    free(moved);
    return ok;
}

static double value(const Prior *prior, Newton *newton)
{
    const LevelPrior *levels = prior->context;
    DoubleDouble total = dd(0);
    for (size_t i = 0; i < newton->size; i++)
        dd_accumulate(&total, dd_multiply(levels->gradient[i], dd(newton->trial[i])));
    return -levels->strength * total.hi;
}

static bool add_gradient(const Prior *prior, Newton *newton, Error *error)
{
    (void)error;
    const LevelPrior *levels = prior->context;
    kernels->dd_axpy(dd(levels->strength), levels->gradient, newton->pass.gradient, newton->size);
    return true;
}

Prior level_prior_for_newton(LevelPrior *prior)
{
    return (Prior){
        .value = value, .add_gradient = add_gradient, .context = prior, .needs_short_steps = true};
}
