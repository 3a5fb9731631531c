// With b the coefficients of a factor's levels, the penalty is half of
//
//     sum of precision[l] (b[l] - c)^2  +  (c - sum of share[l] b[l])^2,
//
// at the centre c that makes it least: thin levels are normal about c, and c about the mean of all
// the levels, each with a deviation of about 1 in log-odds. Adding the same to every b changes
// neither term. So the choice of reference does not matter, and the bias stays free, which makes
// the fitted probabilities add up to the events exactly. A level's share is its information, so
// what little that asks of the well-filled levels moves them all alike.
#include "solve/shrink.h"

#include "base/memory.h"

enum {
    WELL_FILLED = 30, // rows, if both classes are among them
    MOST_ITERATIONS = 200,
    MOST_RETREATS = 60,

    // A pure level moves by about 1 a step, and the largest comes to rest within 25.
    MOST_LARGE_STEPS = 30,
};

// In log-odds. The Hessian is a little overstated, so steps shrink by a factor, not by squaring.
static const double large_change = 0.1, last_change = 1e-9;

// False, with nothing kept, if the factor's category has no pure level.
static bool make_prior(LevelPrior *prior, const Problem *problem, const Factor *factor,
                       const LevelClasses *tally)
{
    const Factor *category = &problem->layout->factors[factor->category];
    double unit = sums_unit_weight(problem->sums);
    double base_rate = class_weight(problem, 1) / sums_weight(problem->sums);
    double typical_value = sums_root_mean_square(problem->sums, factor->partner);
    *prior = (LevelPrior){factor, NEW(double, factor->levels), NEW(double, factor->levels),
                          unit * typical_value * typical_value};
    double all_shares = 0;
    bool any_pure = false;
    for (size_t level = 0; level < factor->levels; level++) {
        double events = tally->positives[category->column[level]] / unit;
        double others = tally->negatives[category->column[level]] / unit;
        double rows = events + others;
        if (rows == 0)
            continue;
        bool is_pure = events == 0 || others == 0;
        any_pure = any_pure || is_pure;
        // The pull fades where a level has rows enough to show that it really is extreme.
        if (is_pure || rows < WELL_FILLED)
            prior->precision[level] = 1 / (1 + rows * base_rate * (1 - base_rate));
        prior->share[level] = (events + 0.5) * (others + 0.5) / (rows + 1);
        all_shares += prior->share[level];
    }
    for (size_t level = 0; level < factor->levels; level++)
        prior->share[level] /= all_shares;
    if (!any_pure) {
        free(prior->precision);
        free(prior->share);
    }
    return any_pure;
}

bool shrinkage_make(Shrinkage *shrinkage, const Problem *problem, Error *error)
{
    const RowLayout *layout = problem->layout;
    *shrinkage = (Shrinkage){0};
    if (!layout->categories)
        return true;
    if (!level_classes_count(&shrinkage->tally, problem, error))
        return false;
    for (size_t f = 0; f < layout->factor_count; f++) {
        LevelPrior prior;
        if (make_prior(&prior, problem, &layout->factors[f], &shrinkage->tally))
            APPEND(shrinkage->priors, shrinkage->count, prior);
    }
    return true;
}

void shrinkage_free(Shrinkage *shrinkage)
{
    for (size_t i = 0; i < shrinkage->count; i++) {
        free(shrinkage->priors[i].precision);
        free(shrinkage->priors[i].share);
    }
    free(shrinkage->priors);
    level_classes_free(&shrinkage->tally);
    *shrinkage = (Shrinkage){0};
}

void shrinkage_mark_pure_levels(const Shrinkage *shrinkage, Fit *fit)
{
    RESIZE(fit->separating, fit->width);
    for (size_t j = 0; j < fit->width; j++)
        fit->separating[j] = level_is_pure(&shrinkage->tally, j);
}

static double apply_prior(const LevelPrior *prior, const double *b, DoubleDouble *gradient)
{
    const Factor *factor = prior->factor;
    double mean = 0, pulled = 0, all_precision = 1;
    for (size_t level = 0; level < factor->levels; level++) {
        mean += prior->share[level] * b[factor->column[level]];
        pulled += prior->precision[level] * b[factor->column[level]];
        all_precision += prior->precision[level];
    }
    double centre = (pulled + mean) / all_precision;

    double squares = (centre - mean) * (centre - mean);
    for (size_t level = 0; level < factor->levels; level++) {
        double distance = b[factor->column[level]] - centre;
        double slope = prior->precision[level] * distance - prior->share[level] * (centre - mean);
        squares += prior->precision[level] * distance * distance;
        dd_accumulate(&gradient[factor->column[level]], dd(-prior->scale * slope));
    }
    return prior->scale * squares / 2;
}

double shrinkage_apply(const Shrinkage *shrinkage, const double *b, DoubleDouble *gradient)
{
    double penalty = 0;
    for (size_t i = 0; i < shrinkage->count; i++)
        penalty += apply_prior(&shrinkage->priors[i], b, gradient);
    return penalty;
}

// The second term's Hessian would join every level to every other. That of the sum of
// share[l] (c - b[l])^2 is no less, and keeps the levels' block diagonal.
double level_prior_tie(const LevelPrior *prior, size_t level)
{
    return prior->scale * (prior->precision[level] + prior->share[level]);
}

void shrinkage_add_hessian(const Shrinkage *shrinkage, size_t size, double times, Triangle *matrix)
{
    triangle_grow(matrix, size + shrinkage->count);
    for (size_t i = 0; i < shrinkage->count; i++) {
        const LevelPrior *prior = &shrinkage->priors[i];
        size_t centre = size + i;
        for (size_t level = 0; level < prior->factor->levels; level++) {
            size_t column = prior->factor->column[level];
            DoubleDouble tie = dd(times * level_prior_tie(prior, level));
            dd_accumulate(triangle_at(matrix, column, column), tie);
            dd_accumulate(triangle_at(matrix, centre, centre), tie);
            dd_accumulate(triangle_at(matrix, centre, column), dd_negated(tie));
        }
    }
}

typedef struct {
    const Shrinkage *shrinkage;
    Newton *newton;
    size_t *index; // the selection's that are not held, and then the centres
    size_t count;
    double merit; // at the point last tried
    double *direction;
} ShrunkFit;

static bool try_step(ShrunkFit *fit, double length, Error *error)
{
    Newton *newton = fit->newton;
    for (size_t i = 0; i < newton->size; i++) {
        newton->step[i] = length * fit->direction[i];
        newton->trial[i] = newton->b[i] + newton->step[i];
    }
    Query query = {
        .b = newton->trial, .step = newton->step, .matrix = MATRIX_HESSIAN, .exact = newton->exact};
    if (!passes_run(newton->passes, &query, &newton->pass, error))
        return false;
    fit->merit = newton->pass.loss.hi +
                 shrinkage_apply(fit->shrinkage, newton->trial, newton->pass.gradient);
    return true;
}

// The centres are always at their best, so their part of the gradient is 0.
static bool find_direction(ShrunkFit *fit)
{
    Newton *newton = fit->newton;
    Triangle *hessian = pass_matrix(&newton->pass);
    shrinkage_add_hessian(fit->shrinkage, newton->size, 1, hessian);
    cholesky_factor(&newton->factor, hessian, NULL, fit->index, fit->count);
    if (newton->factor.condition > ILL_CONDITIONED)
        newton->exact = true;

    DoubleDouble *gradient = NEW(DoubleDouble, 2 * hessian->size), *step = gradient + hessian->size;
    memcpy(gradient, newton->pass.gradient, newton->size * sizeof *gradient);
    cholesky_solve(&newton->factor, gradient, step);
    for (size_t i = 0; i < newton->size; i++)
        fit->direction[i] = step[i].hi;
    free(gradient);
    return newton->factor.rank == fit->count;
}

static bool take_step(ShrunkFit *fit, Error *error)
{
    Newton *newton = fit->newton;
    double allowed = fit->merit + newton_merit_rounding(newton), length = 1;
    for (size_t retreats = 0; retreats < MOST_RETREATS; retreats++) {
        if (!try_step(fit, length, error))
            return false;
        double overshoot = newton->pass.step.effect.overshoot;
        if (overshoot <= 1 && fit->merit <= allowed) {
            memcpy(newton->b, newton->trial, newton->size * sizeof *newton->b);
            return true;
        }
        length *= overshoot > 1 ? newton_curb(overshoot) : 0.5;
    }
    return fail_to_converge(newton, error);
}

// Rounding the coefficients to doubles sets a floor, where they cancel each other.
static bool has_converged(const ShrunkFit *fit)
{
    const Newton *newton = fit->newton;
    double floor = 1e-15 * newton_change_bound(newton, newton->b);
    return newton->pass.step.effect.change < last_change + floor;
}

static bool iterate(ShrunkFit *fit, Error *error)
{
    Newton *newton = fit->newton;
    const Problem *problem = newton->problem;
    size_t limit = iterations_or(&problem->method, MOST_ITERATIONS);
    if (!try_step(fit, 0, error))
        return false;
    while (find_direction(fit)) {
        report_iteration(problem, newton->iterations, fit->merit / sums_weight(problem->sums));
        if (newton->iterations && has_converged(fit))
            return true;
        bool diverges = newton->iterations >= MOST_LARGE_STEPS &&
                        newton->pass.step.effect.change > large_change;
        if (diverges || newton->iterations == limit)
            break;
        if (!take_step(fit, error))
            return false;
        newton->iterations++;
    }
    return fail_to_converge(newton, error);
}

bool shrinkage_run(const Shrinkage *shrinkage, const bool *held, Newton *newton, Error *error)
{
    const Selection *selection = newton->selection;
    ShrunkFit fit = {.shrinkage = shrinkage,
                     .newton = newton,
                     .index = NEW(size_t, selection->count + shrinkage->count),
                     .direction = NEW(double, newton->size)};
    for (size_t i = 0; i < selection->count; i++)
        if (!held || !held[selection->index[i]])
            fit.index[fit.count++] = selection->index[i];
    for (size_t i = 0; i < shrinkage->count; i++)
        fit.index[fit.count++] = newton->size + i;
    bool ok = iterate(&fit, error);
    free(fit.index);
    free(fit.direction);
    return ok;
}
