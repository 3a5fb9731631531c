#include "path/wide_fit.h"

#include "base/memory.h"
#include "kernel/dot.h"
#include "solve/start.h"

static void open_problem(WideFit *fit, const Problem *problem)
{
    Fit statuses;
    Error never; // the rows are in memory
    newton_open(&fit->newton, problem, &statuses, &never);
    fit_free(&statuses);
    fit->rows = fit->newton.hessian.rows.visit.rows;
}

// The products of centred rows are singular, so rounding is given some room.
static bool factor_products(Square *products)
{
    const double room = 1e-13; // of the greatest
    double greatest = 0;
    for (size_t i = 0; i < products->size; i++)
        greatest = fmax(greatest, square_row(products, i)[i]);
    for (size_t i = 0; i < products->size; i++)
        square_row(products, i)[i] += room * greatest;
    return square_factor(products);
}

static bool suits_reduction(const WideFit *fit)
{
    const Problem *problem = fit->problem;
    const Selection *selection = &fit->newton.hessian.selection;
    for (size_t i = 0; i < selection->count; i++)
        if (selection->index[i] % problem->layout->columns != BIAS_COLUMN &&
            fit->unit.l2[selection->index[i]] == 0)
            return false;
    // Uncentred, a column that lies far from 0 would swamp the others' products.
    if (!problem->has_bias && fit->newton.hessian.exact)
        return false;
    return problem->method.chosen == CHOSEN_L2 && problem->method.l1 == 0 &&
           2 * fit->rows.count < problem->count;
}

// Ridge sees the columns only through the rows' products with each other. So any columns with the
// same products, such as those of their Cholesky factor, give the same predictions.
static void reduce(WideFit *fit)
{
    const Problem *problem = fit->problem;
    const Selection *selection = &fit->newton.hessian.selection;
    double *ridge = NEW(double, problem->layout->columns);
    for (size_t i = 0; i < selection->count; i++)
        ridge[selection->index[i] % problem->layout->columns] = fit->unit.l2[selection->index[i]];
    Square lower = {0};
    dual_products(&fit->newton.hessian.rows, ridge, &lower);
    free(ridge);
    if (factor_products(&lower)) {
        subproblem_of_columns(&fit->reduced, problem, &fit->rows, &lower);
        newton_close(&fit->newton);
        open_problem(fit, &fit->reduced.problem);
        for (size_t i = 0; i < fit->newton.size; i++) {
            fit->unit.l1[i] = 0;
            fit->unit.l2[i] = i % fit->reduced.layout.columns != BIAS_COLUMN;
        }
        fit->unit.size = fit->newton.size;
    }
    square_free(&lower);
}

void wide_fit_init(WideFit *fit, const Problem *problem, double *held_out_weights)
{
    *fit = (WideFit){problem};
    fit->held_out_weights = held_out_weights;
    open_problem(fit, problem);
    penalty_make(&fit->unit, problem, sums_weight(problem->sums), sums_weight(problem->sums));
    if (suits_reduction(fit))
        reduce(fit);
    size_t size = fit->newton.size;
    fit->penalty = (Penalty){NEW(double, size), NEW(double, size), size};
    fit->b = layout_sums_target(problem->layout) ? NEW(double, size)
                                                 : start_plainly(fit->newton.problem, NULL);
    fit->before = COPY_OF(fit->b, size);
}

void wide_fit_free(WideFit *fit)
{
    newton_close(&fit->newton);
    subproblem_free(&fit->reduced);
    penalty_free(&fit->unit);
    penalty_free(&fit->penalty);
    free(fit->held_out_weights);
    free(fit->b);
    free(fit->before);
}

// The penalties fall by equal ratios, so the coefficients go on much as they have gone.
static void extrapolate(WideFit *fit)
{
    size_t width = fit->newton.problem->layout->columns;
    for (size_t i = 0; i < fit->newton.size; i++) {
        double next = 2 * fit->b[i] - fit->before[i];
        bool would_pass_zero =
            fit->penalty.sparse && i % width != BIAS_COLUMN && !(next * fit->b[i] > 0);
        fit->before[i] = fit->b[i];
        if (fit->fits >= 2 && !would_pass_zero)
            fit->b[i] = next;
    }
}

bool wide_fit_solve(WideFit *fit, double l1, double l2)
{
    Newton *newton = &fit->newton;
    for (size_t i = 0; i < newton->size; i++) {
        fit->penalty.l1[i] = l1 * fit->unit.l1[i];
        fit->penalty.l2[i] = l2 * fit->unit.l2[i];
    }
    fit->penalty.sparse = l1 > 0;
    Error ignored;
    if (layout_sums_target(newton->problem->layout)) {
        Quadratic quadratic = {.b = fit->b, .penalty = &fit->penalty, .change = 1e-5};
        if (wide_hessian.step(&newton->hessian, &quadratic, newton->step, &ignored) != STEP_FOUND)
            return false;
        for (size_t i = 0; i < newton->size; i++)
            fit->b[i] += newton->step[i];
        return true;
    }
    extrapolate(fit);
    fit->fits++;
    NewtonJob job = {fit->b, {&fit->penalty}, GOAL_VALUE};
    bool ok = newton_run(newton, &job, &ignored);
    job.start = fit->before;
    if (!ok && !newton_run(newton, &job, &ignored))
        return false;
    memcpy(fit->b, newton->b, newton->size * sizeof *fit->b);
    return true;
}

size_t wide_fit_nonzero(const WideFit *fit)
{
    const Problem *problem = fit->problem;
    size_t count = 0;
    if (fit->reduced.problem.layout) // a ridge leaves none at 0
        for (size_t i = 0; i < problem->count; i++)
            count +=
                problem->columns[i] != BIAS_COLUMN && !column_is_idle(problem, problem->columns[i])
                    ? problem->equations
                    : 0;
    else
        for (size_t i = 0; i < fit->newton.size; i++)
            count += i % problem->layout->columns != BIAS_COLUMN && fit->b[i] != 0;
    return count;
}

double wide_fit_entering_l1(WideFit *fit)
{
    const Selection *selection = &fit->newton.hessian.selection;
    double greatest = 0, *gradient = NEW(double, fit->newton.size);
    row_system_move(&fit->newton.hessian.rows, fit->b, NULL, gradient);
    for (size_t i = 0; i < selection->count; i++)
        if (fit->unit.l1[selection->index[i]] > 0)
            greatest = fmax(greatest, fabs(gradient[selection->index[i]]) /
                                          fit->unit.l1[selection->index[i]]);
    free(gradient);
    return greatest;
}

double wide_fit_held_out_loss(WideFit *fit, double *weight)
{
    const Problem *problem = fit->newton.problem;
    RowSystem *system = &fit->newton.hessian.rows;
    Rows rows = fit->rows;
    rows.weight = fit->held_out_weights;
    *weight = padded_dot(rows.weight, rows_column(&rows, BIAS_COLUMN), rows.count);
    link_rows(&system->link, equations_of(problem), &rows, fit->b, system->exact);
    return layout_sums_target(problem->layout) ? 2 * system->link.loss : system->link.loss;
}
