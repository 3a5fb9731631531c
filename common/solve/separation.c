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
    newton->separating = NEW(bool, width);
    for (size_t i = 0; i < newton->size; i++)
        if (direction[i] != 0)
            newton->separating[i % width] = true;
}

// Tests the direction on every row.
static bool certify(Newton *newton, const double *direction, Error *error)
{
    Query query = {.b = newton->trial, .step = direction, .certify = true, .exact = newton->exact};
    Pass test = {0};
    bool ok = passes_run(newton->passes, &query, &test, error);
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
        if (!(reach < dying_share * newton->pass.step.effect.most_gain))
            lasting[i] = newton->step[i];
    }
    return lasting;
}

bool separation_examine_step(Newton *newton, Error *error)
{
    const StepEffect *effect = &newton->pass.step.effect;

    // With every row on its own side, the coefficients are such a direction; unless an offset
    // is what puts the rows there.
    if (effect->right == newton->pass.step.margins) {
        if (!newton->problem->layout->has_offset)
            name_columns(newton, newton->trial);
        else if (!certify(newton, newton->trial, error))
            return false;
    }
    if (newton->separating || effect->most_gain < least_gain_to_look ||
        effect->least_gain < -most_loss_to_look * effect->most_gain)
        return true;

    double *lasting = lasting_part(newton);
    bool ok = certify(newton, lasting, error);
    free(lasting);
    return ok;
}

// Coefficients that keep moving when the loss no longer can are held by no row that counts: the
// classes are separated to within rounding, though no one step may show it.
bool separation_shows_as_drift(Newton *newton, const double *direction)
{
    enum { PATIENCE = 25 }; // an outlier of 1e18 holds the rest still for fewer steps
    const double lost_in_rounding = 1e-13; // of one row's weight: a margin of 30

    const Sums *sums = newton->problem->sums;
    double gain = 0;
    for (size_t i = 0; i < newton->size; i++)
        gain += direction[i] * newton->pass.gradient[i].hi;
    if (gain < lost_in_rounding * (sums_weight(sums) / (double)sums_rows(sums)))
        newton->drifting_steps++;
    else
        newton->drifting_steps = 0;
    if (newton->drifting_steps < PATIENCE)
        return false;

    double *lasting = lasting_part(newton);
    name_columns(newton, lasting);
    free(lasting);
    return true;
}
