// The verdict is always from all the rows. The thresholds for looking only save passes: a step that
// misses them is followed by one that meets them. Gains are in log-odds, and a Newton step along a
// separating direction gains about 1 for the nearest row.
#include "solve/separation.h"

#include "base/memory.h"

static const double least_gain_to_look = 0.25; // a converging fit's steps soon fall below this
static const double most_loss_to_look = 1e-4;  // of the best gain; the next step would square it
static const double least_gain_to_certify = 0.1;
static const double most_loss_to_certify = 1e-9; // of the best gain: the step's own rounding
static const double dying_share = 1e-3;          // of the best gain, for one column's part

static void name_columns(Newton *newton, const double *direction)
{
    size_t width = newton->problem->layout->columns;
    newton->unbounded = NEW(bool, width);
    for (size_t i = 0; i < newton->size; i++)
        if (direction[i] != 0)
            newton->unbounded[i % width] = true;
}

// Tests the direction on every row.
static bool certify(Newton *newton, const double *direction, Error *error)
{
    Query query = {.b = newton->trial,
                   .step = direction,
                   .certify = true,
                   .level_weight = newton->job.level_weight,
                   .exact = newton->hessian.exact};
    Pass test = {0};
    bool ok = passes_run(&newton->passes, &query, &test, error);
    const StepEffect *effect = &test.step.effect;
    if (ok && !test.step.losing_margins && effect->most_gain > least_gain_to_certify &&
        effect->least_gain >= -most_loss_to_certify * effect->most_gain)
        name_columns(newton, direction);
    pass_free(&test);
    return ok;
}

// The last step, without the parts that are dying away. The caller frees it.
static double *lasting_part(const Newton *newton)
{
    double *lasting = NEW(double, newton->size);
    for (size_t i = 0; i < newton->size; i++) {
        double reach = fabs(newton->step[i]) * newton->reach[i % newton->problem->layout->columns];
        if (!(reach < dying_share * newton->evidence.effect.most_gain))
            lasting[i] = newton->step[i];
    }
    return lasting;
}

bool fail_as_separated(const Problem *problem, Error *error)
{
    return fail_because(error, REASON_SEPARATED, "%s", problem->layout->family->separation);
}

bool separation_examine_step(Newton *newton, Error *error)
{
    if (!prior_is_flat(&newton->job.prior) || newton->job.goal == GOAL_LIMIT || newton->job.fixed)
        return true;
    const StepEffect *effect = &newton->evidence.effect;

    // With every row on its own side, the coefficients are such a direction; unless an offset
    // is what puts the rows there.
    if (effect->right == newton->evidence.margins) {
        if (!newton->problem->layout->has_offset)
            name_columns(newton, newton->trial);
        else if (!certify(newton, newton->trial, error))
            return false;
    }
    if (newton->unbounded || effect->most_gain < least_gain_to_look ||
        effect->least_gain < -most_loss_to_look * effect->most_gain)
        return true;

    double *lasting = lasting_part(newton);
    bool ok = certify(newton, lasting, error);
    free(lasting);
    return ok;
}

bool separation_may_be_drifting(const Newton *newton)
{
    enum { USUAL_STEPS = 15 };
    return newton->iterations >= USUAL_STEPS;
}

// Coefficients that keep moving when the loss no longer can are held by no row that counts: the
// rows are separated to within rounding, though no one step may show it.
bool separation_shows_as_drift(Newton *newton)
{
    // The gain falls by a factor of e with each step. At the limit it is far below any standard
    // error. To tell separation from an outlier of 1e18, which holds the rest still for a while,
    // takes a margin of 30 and patience; iterative steps are not that exact.
    bool is_strict = newton->job.goal != GOAL_LIMIT && !newton->hessian.methods->is_iterative;
    size_t patience = is_strict ? 25 : newton->job.goal == GOAL_LIMIT ? 1 : 3;
    double negligible = (is_strict ? 4e-13 : 4e-8) * unit_curvature(newton->problem);

    bool is_drifting = prior_is_flat(&newton->job.prior) && !newton->job.fixed &&
                       (is_strict || newton->evidence.effect.change > least_gain_to_certify) &&
                       fabs(newton_decrement(newton)) < negligible;
    newton->drifting_steps = is_drifting ? newton->drifting_steps + 1 : 0;
    if (newton->drifting_steps < patience)
        return false;
    double *lasting = lasting_part(newton);
    name_columns(newton, lasting);
    free(lasting);
    return true;
}
