// A Hessian costs as much as many gradients, and changes slowly along a path. So it starts as X'WX
// times the mean curvature, follows that mean, and learns the rest from each change of the gradient
// (the update of Broyden, Fletcher, Goldfarb and Shanno). Only where that is slow is it summed.
#include "path/path_fit.h"

#include "base/memory.h"
#include "kernel/dot.h"
#include "solve/newton.h"
#include "solve/start.h"

enum {
    MOST_PASSES = 200, // at one penalty, as for Newton's method
    MANY_LEVELS = 300, // from here, a factor costs more than descent does
};

void path_sums_init(PathSums *sums, const Problem *problem)
{
    *sums = (PathSums){.gradient = NEW(DoubleDouble, coefficient_count(problem)),
                       .curvature = NEW(DoubleDouble, pair_count(problem->equations))};
}

static void path_sums_clear(PathSums *sums, const Problem *problem)
{
    sums->loss = sums->weight = 0;
    memset(sums->gradient, 0, coefficient_count(problem) * sizeof *sums->gradient);
    memset(sums->curvature, 0, pair_count(problem->equations) * sizeof *sums->curvature);
}

void path_sums_move(PathSums *total, PathSums *part, const Problem *problem)
{
    total->loss += part->loss;
    total->weight += part->weight;
    kernels->dd_add_all(part->gradient, total->gradient, coefficient_count(problem));
    kernels->dd_add_all(part->curvature, total->curvature, pair_count(problem->equations));
    path_sums_clear(part, problem);
}

void path_sums_free(PathSums *sums)
{
    free(sums->gradient);
    free(sums->curvature);
}

// The sum of products of columns i and j, each less its centre, from those of the raw columns.
static double centred_product(const PathFit *fit, const Triangle *raw, size_t i, size_t j)
{
    DoubleDouble centre_i = dd(fit->centre[i]), centre_j = dd(fit->centre[j]);
    DoubleDouble with_j = dd_subtract(*triangle_at(raw, i, j),
                                      dd_multiply(centre_i, *triangle_at(raw, BIAS_COLUMN, j)));
    DoubleDouble with_bias =
        dd_subtract(*triangle_at(raw, i, BIAS_COLUMN),
                    dd_multiply(centre_i, *triangle_at(raw, BIAS_COLUMN, BIAS_COLUMN)));
    return dd_subtract(with_j, dd_multiply(centre_j, with_bias)).hi;
}

// The matrix of a pair of equations is its own in `blocks`; or, given `shares`, its share of one.
static void set_matrix(PathFit *fit, const Triangle *blocks, const double *shares)
{
    const size_t *index = fit->selection.index;
    size_t width = fit->problem->layout->columns;
    for (size_t i = 0; i < fit->selection.count; i++) {
        for (size_t j = 0; j <= i; j++) {
            size_t e = index[i] / width, f = index[j] / width;
            size_t pair = pair_number(larger(e, f), smaller(e, f));
            const Triangle *block = shares ? blocks : &blocks[pair];
            double product = centred_product(fit, block, index[i] % width, index[j] % width);
            if (shares)
                product *= shares[pair];
            active_set_row(&fit->quadratic, i)[j] = product;
            active_set_row(&fit->quadratic, j)[i] = product;
        }
    }
    active_set_forget(&fit->quadratic);
}

static void centre_gradient(const PathFit *fit, const DoubleDouble *raw, double *out)
{
    for (size_t i = 0; i < fit->selection.count; i++) {
        size_t own = fit->selection.index[i], column = own % fit->problem->layout->columns;
        DoubleDouble of_bias = raw[own - column + BIAS_COLUMN];
        out[i] = dd_subtract(raw[own], dd_multiply(dd(fit->centre[column]), of_bias)).hi;
    }
}

static void set_raw_coefficients(PathFit *fit)
{
    memset(fit->b, 0, coefficient_count(fit->problem) * sizeof *fit->b);
    for (size_t i = 0; i < fit->selection.count; i++) {
        size_t own = fit->selection.index[i], column = own % fit->problem->layout->columns;
        fit->b[own] += fit->quadratic.x[i];
        fit->b[own - column + BIAS_COLUMN] -= fit->centre[column] * fit->quadratic.x[i];
    }
}

static void start_least_squares(PathFit *fit)
{
    const Triangle *gram = sums_gram(fit->problem->sums);
    size_t target = fit->problem->layout->dense - 1;
    fit->loss = sums_centred(fit->problem->sums, target, target).hi; // with the bias alone
    if (sums_levels(fit->problem->sums)) {
        level_descent_make(&fit->level_descent, fit->problem, &fit->selection, &fit->quadratic);
        return;
    }
    set_matrix(fit, gram, NULL);
    for (size_t i = 0; i < fit->selection.count; i++)
        fit->quadratic.target[i] = centred_product(fit, gram, fit->selection.index[i], target);
}

static void start_likelihood(PathFit *fit)
{
    const Problem *problem = fit->problem;
    fit->base = NEW(double, fit->quadratic.stride);
    fit->gradient = NEW(double, fit->quadratic.stride);
    fit->held_out_gradient = NEW(double, fit->quadratic.stride);
    path_sums_init(&fit->fitted, problem);
    path_sums_init(&fit->held_out, problem);
    double *start = start_plainly(problem, NULL);
    for (size_t i = 0; i < fit->selection.count; i++)
        fit->quadratic.x[i] = start[fit->selection.index[i]];
    free(start);
}

void path_fit_init(PathFit *fit, const Problem *problem)
{
    *fit = (PathFit){.problem = problem,
                     .b = NEW(double, coefficient_count(problem)),
                     .centre = NEW(double, problem->layout->columns)};
    Fit statuses;
    selection_make(&fit->selection, problem, &statuses);
    fit_free(&statuses);
    for (size_t i = 0; i < problem->count; i++) {
        size_t column = problem->columns[i];
        if (problem->has_bias && column != BIAS_COLUMN)
            fit->centre[column] = sums_mean(problem->sums, column);
        if (has_large_offset(problem->sums, column))
            fit->exact = true;
    }
    double weight = sums_weight(problem->sums);
    penalty_make(&fit->unit, problem, weight, weight);
    active_set_init(&fit->quadratic, fit->selection.count);
    fit->descends = problem->layout->columns - problem->layout->dense > MANY_LEVELS;
    if (problem->layout->family->is_least_squares)
        start_least_squares(fit);
    else
        start_likelihood(fit);
}

void path_fit_free(PathFit *fit)
{
    free(fit->b);
    free(fit->centre);
    free(fit->base);
    free(fit->gradient);
    free(fit->held_out_gradient);
    path_sums_free(&fit->fitted);
    path_sums_free(&fit->held_out);
    selection_free(&fit->selection);
    penalty_free(&fit->unit);
    active_set_free(&fit->quadratic);
    level_descent_free(&fit->level_descent);
    ridge_basis_free(&fit->ridge_basis);
}

// From the base to the quadratic's x. The caller frees it.
static double *step_from_base(const PathFit *fit)
{
    double *step = COPY_OF(fit->quadratic.x, fit->quadratic.stride);
    padded_add(-1, fit->base, step, fit->quadratic.count);
    return step;
}

static double measure_step_from_base(const PathFit *fit)
{
    const ActiveSet *quadratic = &fit->quadratic;
    double *step = step_from_base(fit), *product = NEW(double, quadratic->stride);
    active_set_multiply(quadratic, step, product);
    double size = padded_dot(step, product, quadratic->count);
    free(product);
    free(step);
    return size;
}

// A last step needs no pass, since the held-out gradient tells its effect. What is left wrong is
// about the root of its size, times that gradient, times the error of the Hessian. The last two
// fall as the rows grow, so this share of the loss leaves about five digits right at any size.
static double negligible_step_size(const PathFit *fit)
{
    const double least = 1e-11, most = 1e-6, rows_for_most = 1e5;
    double share_of_rows = (double)sums_rows(fit->problem->sums) / rows_for_most;
    return fit->loss * fmax(least, most * fmin(share_of_rows * share_of_rows, 1));
}

static void give_up_level_descent(PathFit *fit)
{
    Sums whole = {0};
    sums_make_whole(&whole, fit->problem->sums);
    set_matrix(fit, sums_gram(&whole), NULL);
    sums_free(&whole);
    level_descent_free(&fit->level_descent);
    fit->descends = false;
}

static bool suits_ridge_basis(const PathFit *fit)
{
    enum { MANY_COLUMNS = 100 }; // of fewer, a factor for each penalty takes no time
    const Method *method = &fit->problem->method;
    return fit->problem->layout->family->is_least_squares && method->chosen == CHOSEN_L2 &&
           method->l1 == 0 && fit->selection.count > MANY_COLUMNS;
}

static bool solve_quadratic(PathFit *fit)
{
    const double negligible = 1e-12; // of the loss: its root bounds the error of a held-out one
    if (fit->level_descent.count) {
        if (level_descent_run(&fit->level_descent, &fit->quadratic, negligible * fit->loss))
            return true;
        give_up_level_descent(fit);
    }
    if (suits_ridge_basis(fit)) {
        // That bounds the error by the ridge alone, and more steps cost little.
        ridge_basis_solve(&fit->ridge_basis, &fit->quadratic, 1e-6 * negligible * fit->loss);
        return isfinite(padded_dot(fit->quadratic.x, fit->quadratic.x, fit->quadratic.count));
    }
    if (fit->descends && active_set_descend(&fit->quadratic, negligible * fit->loss))
        return true;
    fit->descends = false;
    return active_set_solve(&fit->quadratic);
}

void path_fit_advance(PathFit *fit)
{
    ActiveSet *quadratic = &fit->quadratic;
    bool is_exact = fit->problem->layout->family->is_least_squares;
    if (fit->state != PATH_SETTLED)
        return;
    if (!is_exact) {
        active_set_multiply(quadratic, fit->base, quadratic->target);
        padded_add(1, fit->gradient, quadratic->target, quadratic->count);
    }
    if (!solve_quadratic(fit)) {
        fit->state = PATH_FAILED;
        return;
    }
    set_raw_coefficients(fit);
    if (is_exact)
        return;
    fit->step_size = measure_step_from_base(fit);
    if (fit->step_size > negligible_step_size(fit))
        fit->state = PATH_NEEDS_SUMS;
}

void path_fit_aim(PathFit *fit, double l1, double l2)
{
    ActiveSet *quadratic = &fit->quadratic;
    bool ridge_changed = false;
    for (size_t i = 0; i < quadratic->count; i++) {
        size_t own = fit->selection.index[i];
        if (quadratic->l2[i] != l2 * fit->unit.l2[own])
            ridge_changed = true;
        quadratic->l1[i] = l1 * fit->unit.l1[own];
        quadratic->l2[i] = l2 * fit->unit.l2[own];
    }
    if (ridge_changed)
        active_set_forget(quadratic);
    fit->passes = fit->stale_passes = 0;
    if (fit->has_base || fit->problem->layout->family->is_least_squares) {
        path_fit_advance(fit);
    } else {
        set_raw_coefficients(fit);
        fit->state = PATH_NEEDS_SUMS;
    }
}

static double penalty_of(const ActiveSet *quadratic, const double *x)
{
    Penalty penalty = {.l1 = quadratic->l1, .l2 = quadratic->l2, .size = quadratic->count};
    return penalty_at(&penalty, x);
}

static bool has_descended(const PathFit *fit)
{
    const double rounding = 1e-12; // of a sum of losses in doubles
    double before = fit->loss + penalty_of(&fit->quadratic, fit->base);
    double after = fit->fitted.loss + penalty_of(&fit->quadratic, fit->quadratic.x);
    return after <= before * (1 + rounding);
}

static void halve_step(PathFit *fit)
{
    for (size_t i = 0; i < fit->quadratic.count; i++)
        fit->quadratic.x[i] = (fit->quadratic.x[i] + fit->base[i]) / 2;
    active_set_forget(&fit->quadratic);
    set_raw_coefficients(fit);
}

static void guess_hessian(PathFit *fit)
{
    size_t pairs = pair_count(fit->problem->equations);
    double *shares = NEW(double, pairs);
    for (size_t pair = 0; pair < pairs; pair++)
        shares[pair] = fit->fitted.curvature[pair].hi / sums_weight(fit->problem->sums);
    set_matrix(fit, sums_gram(fit->problem->sums), shares);
    free(shares);
}

// Scales A by `growth`, and then makes it take the step just made to the fall in the gradient.
static void update_hessian(PathFit *fit, double growth, const double *new_gradient)
{
    ActiveSet *quadratic = &fit->quadratic;
    size_t count = quadratic->count;
    double *step = step_from_base(fit);
    double *fall = COPY_OF(fit->gradient, quadratic->stride);
    double *expected_fall = NEW(double, quadratic->stride);
    padded_add(-1, new_gradient, fall, count);
    for (size_t i = 0; i < count * quadratic->stride; i++)
        quadratic->a[i] *= growth;
    active_set_multiply(quadratic, step, expected_fall);

    double found = padded_dot(step, fall, count), expected = padded_dot(step, expected_fall, count);
    if (found > 0 && expected > 0) {
        for (size_t i = 0; i < count; i++) {
            double *row = active_set_row(quadratic, i);
            padded_add(fall[i] / found, fall, row, count);
            padded_add(-expected_fall[i] / expected, expected_fall, row, count);
        }
    }
    active_set_forget(quadratic);
    free(expected_fall);
    free(fall);
    free(step);
}

static bool sum_hessian(PathFit *fit, Error *error)
{
    Pass pass = {0};
    Query query = {.b = fit->b, .matrix = MATRIX_HESSIAN, .exact = fit->exact};
    bool ok = pass_once(fit->problem, &query, &pass, error);
    if (ok)
        set_matrix(fit, pass.pairs, NULL);
    pass_free(&pass);
    fit->stale_passes = 0;
    return ok;
}

// About as many as a Hessian costs, so that neither choice can waste more than half.
static size_t most_stale_passes(const PathFit *fit)
{
    enum { FEWEST = 4, MOST = 30, COEFFICIENTS_PER_PASS = 32 };
    return smaller(FEWEST + fit->selection.count / COEFFICIENTS_PER_PASS, MOST);
}

// Makes the point just summed the base.
static bool move_base(PathFit *fit, Error *error)
{
    double *gradient = NEW(double, fit->quadratic.stride);
    centre_gradient(fit, fit->fitted.gradient, gradient);
    double curvature = 0;
    for (size_t e = 0; e < fit->problem->equations; e++)
        curvature += fit->fitted.curvature[pair_number(e, e)].hi;

    bool ok = true;
    if (!fit->has_base)
        guess_hessian(fit);
    else if (fit->stale_passes >= most_stale_passes(fit))
        ok = sum_hessian(fit, error);
    else
        update_hessian(fit, curvature / fit->curvature, gradient);

    memcpy(fit->base, fit->quadratic.x, fit->quadratic.count * sizeof *fit->base);
    free(fit->gradient);
    fit->gradient = gradient;
    fit->curvature = curvature;
    fit->loss = fit->fitted.loss;
    centre_gradient(fit, fit->held_out.gradient, fit->held_out_gradient);
    fit->held_out_loss = fit->held_out.loss;
    fit->held_out_weight = fit->held_out.weight;
    fit->has_base = true;
    return ok;
}

bool path_fit_take_sums(PathFit *fit, Error *error)
{
    bool ok = true;
    fit->passes++;
    fit->stale_passes++;
    if (fit->passes > MOST_PASSES) {
        fit->state = PATH_FAILED;
    } else if (fit->has_base && !has_descended(fit)) {
        halve_step(fit);
    } else {
        ok = move_base(fit, error);
        fit->state = PATH_SETTLED;
    }
    path_sums_clear(&fit->fitted, fit->problem);
    path_sums_clear(&fit->held_out, fit->problem);
    return ok;
}

size_t path_fit_nonzero(const PathFit *fit)
{
    size_t count = 0;
    for (size_t i = 0; i < fit->selection.count; i++) {
        size_t column = fit->selection.index[i] % fit->problem->layout->columns;
        if (column != BIAS_COLUMN && fit->quadratic.x[i] != 0)
            count++;
    }
    return count;
}

double path_fit_entering_l1(const PathFit *fit)
{
    double greatest = 0;
    for (size_t i = 0; i < fit->selection.count; i++) {
        double unit = fit->unit.l1[fit->selection.index[i]];
        if (unit > 0)
            greatest = fmax(greatest, fabs(fit->quadratic.pull[i]) / unit);
    }
    return greatest;
}

double path_fit_squared_error(const PathFit *fit, const Sums *held_out)
{
    const RowLayout *layout = fit->problem->layout;
    DoubleDouble *b = NEW(DoubleDouble, layout->columns);
    DoubleDouble *product = NEW(DoubleDouble, layout->columns);
    for (size_t j = 0; j < layout->columns; j++)
        b[j] = dd(fit->b[j]);
    double squares = sums_residual_squares(held_out, layout, b, product);
    free(product);
    free(b);
    return squares;
}

// To second order from the base, as if the held-out rows curved as the fitted ones do.
double path_fit_held_out_loss(const PathFit *fit)
{
    double *step = step_from_base(fit);
    double gain = padded_dot(step, fit->held_out_gradient, fit->quadratic.count);
    free(step);
    double share = fit->held_out_weight / sums_weight(fit->problem->sums);
    return fit->held_out_loss - gain + share * fit->step_size / 2;
}
