// With R the ridge and S the root of the curvatures, Woodbury's identity gives
//
//     inverse(X'CX + R) = inverse(R) - inverse(R) X'S inverse(I + S X inverse(R) X' S) S X
//     inverse(R).
//
// That loses digits where the ridge is small, and knows nothing of what joins one class's equation
// to another's. So it preconditions conjugate gradients, which mend both.
#include "wide/dual.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "kernel/dot.h"

enum { PARTS = 4 }; // of the columns, each summed by itself, whatever the number of threads

typedef struct {
    const RowSystem *system;
    const double *ridge;
    Square parts[PARTS];
} ProductsJob;

static void sum_part(void *context, size_t part)
{
    ProductsJob *job = context;
    const RowSystem *system = job->system;
    size_t rows = system->visit.rows.count, width = system->problem->layout->columns;
    size_t stride = odd_stride(GRAM_TILE), row_stride = system->visit.rows.stride;
    double *tile = memory_aligned(rows * stride, sizeof(double)),
           *group = NEW(double, ROW_GROUP *row_stride);
    square_clear(&job->parts[part], rows);
    size_t filled = 0;
    for (size_t j = width * part / PARTS, end = width * (part + 1) / PARTS; j < end;) {
        double scale[ROW_GROUP] = {0};
        for (size_t k = 0; k < ROW_GROUP && j < end; j++) {
            if (job->ridge[j] > 0) {
                row_system_column(system, j, group + k * row_stride);
                scale[k++] = 1 / sqrt(job->ridge[j]);
            }
        }
        for (size_t row = 0; row < rows; row++)
            for (size_t k = 0; k < ROW_GROUP; k++)
                tile[row * stride + filled + k] = scale[k] * group[k * row_stride + row];
        filled += ROW_GROUP;
        if (filled == GRAM_TILE || j == end) {
            square_add_products(&job->parts[part], &(Matrix){tile, stride, rows, filled}, 1);
            filled = 0;
        }
    }
    free(group);
    free(tile);
}

void dual_products(const RowSystem *system, const double *ridge, Square *products)
{
    ProductsJob job = {system, ridge, {*products}};
    parallel_each(PARTS, parallel_threads(), sum_part, &job);
    *products = job.parts[0];
    for (size_t part = 1; part < PARTS; part++) {
        padded_add(1, job.parts[part].cells, products->cells, products->size * products->stride);
        square_free(&job.parts[part]);
    }
}

// One system, on the coefficients that are free to move.
typedef struct {
    Dual *dual;
    RowSystem *system;
    const Penalty *penalty;
    bool *is_free;
    double *reciprocal; // of each free coefficient's ridge, as the preconditioner takes it; else 0
    bool uses_rows;     // or else only the diagonal, where the rows are too many
} Solver;

static double *roots_of_curvatures(const RowSystem *system, size_t equation)
{
    const Rows *rows = &system->visit.rows;
    double *roots = NEW(double, rows->stride);
    for (size_t row = 0; row < rows->count; row++)
        roots[row] = sqrt(system->link.curvature[equation * rows->stride + row]);
    return roots;
}

// Returns what the stored products are to be multiplied by. Without a lasso every column is free,
// and they serve for each equation, step and penalty.
static double update_products(const Solver *solver, size_t equation)
{
    Dual *dual = solver->dual;
    size_t width = solver->system->problem->layout->columns;
    double *ridge = NEW(double, width), first = 0;
    for (size_t j = width; j--;) {
        if (solver->is_free[equation * width + j])
            ridge[j] = solver->penalty->l2[j];
        first = ridge[j] > 0 ? ridge[j] : first;
    }
    if (solver->penalty->sparse || !dual->products.cells) {
        dual_products(solver->system, ridge, &dual->products);
        dual->first_ridge = first;
    }
    free(ridge);
    return first > 0 ? dual->first_ridge / first : 0;
}

static bool factor_equation(Solver *solver, size_t equation)
{
    const double weak =
        1e-3; // of its curvature: the ridge that an unpenalised column is taken to have
    const RowSystem *system = solver->system;
    size_t rows = system->visit.rows.count, width = system->problem->layout->columns;
    double times = update_products(solver, equation),
           *roots = roots_of_curvatures(system, equation);
    double *column = NEW(double, system->visit.rows.stride);
    Square *factor = &solver->dual->factors[equation];
    square_clear(factor, rows);
    for (size_t i = 0; i < rows; i++) {
        kernels->triple_products(square_row(&solver->dual->products, i), roots,
                                 rows_column(&system->visit.rows, BIAS_COLUMN), i + 1, column);
        padded_add(times * roots[i], column, square_row(factor, i), i + 1);
        square_row(factor, i)[i] += 1;
    }
    for (size_t j = 0, number = equation * width; j < width; j++, number++) {
        if (!solver->is_free[number] || solver->penalty->l2[j] > 0)
            continue;
        row_system_column(system, j, column);
        for (size_t row = 0; row < rows; row++)
            column[row] *= roots[row];
        solver->reciprocal[number] = 1 / (weak * dot(column, column, rows));
        for (size_t i = 0; i < rows; i++)
            padded_add(solver->reciprocal[number] * column[i], column, square_row(factor, i),
                       i + 1);
    }
    free(column);
    free(roots);
    return square_factor(factor);
}

// The curvature of each column is taken to be its squares times the mean curvature.
static void use_diagonal(Solver *solver, size_t equation)
{
    const RowSystem *system = solver->system;
    const Sums *sums = system->problem->sums;
    const Rows *rows = &system->visit.rows;
    size_t width = system->problem->layout->columns;
    double curvature = padded_dot(system->link.curvature + equation * rows->stride,
                                  rows_column(rows, BIAS_COLUMN), rows->count);
    for (size_t j = 0; j < width; j++) {
        double size =
            system->centre[j] != 0 ? sums_deviation(sums, j) : sums_root_mean_square(sums, j);
        if (solver->is_free[equation * width + j])
            solver->reciprocal[equation * width + j] =
                1 / (solver->penalty->l2[j] + curvature * size * size);
    }
}

static bool prepare(Solver *solver)
{
    for (size_t i = 0; i < solver->system->size; i++)
        solver->reciprocal[i] = solver->is_free[i] ? 1 / solver->penalty->l2[i] : 0;
    for (size_t e = 0; e < solver->dual->equations; e++) {
        if (!solver->uses_rows)
            use_diagonal(solver, e);
        else if (!factor_equation(solver, e))
            return false;
    }
    return true;
}

static void precondition(const Solver *solver, const double *residual, double *out)
{
    RowSystem *system = solver->system;
    const Rows *rows = &system->visit.rows;
    size_t width = system->problem->layout->columns;
    for (size_t i = 0; i < system->size; i++)
        out[i] = solver->reciprocal[i] * residual[i];
    for (size_t e = 0; solver->uses_rows && e < system->problem->equations; e++) {
        double *own = out + e * width, *roots = roots_of_curvatures(system, e);
        row_system_combine(system, own, system->eta);
        for (size_t row = 0; row < rows->count; row++)
            system->eta[row] *= roots[row];
        square_solve(&solver->dual->factors[e], system->eta);
        for (size_t row = 0; row < rows->count; row++)
            system->eta[row] *= roots[row];
        row_system_project(system, system->eta, own);
        for (size_t j = 0, number = e * width; j < width; j++, number++)
            own[j] = solver->reciprocal[number] * (residual[number] - own[j]);
        free(roots);
    }
}

// Adds to x the solution of (X'CX + R) x = residual, on the free coefficients.
static bool conjugate_gradients(Solver *solver, double *residual, double tolerance, double *x)
{
    enum { MOST_STEPS = 5000 };
    size_t size = solver->system->size, steps = 0;
    double *direction = NEW(double, 3 * size), *scaled = direction + size, *product = scaled + size;
    precondition(solver, residual, direction);
    double left = dot(residual, direction, size), goal = tolerance * tolerance * left;
    for (; fabs(left) > goal && steps < MOST_STEPS; steps++) {
        row_system_multiply(solver->system, direction, product);
        for (size_t i = 0; i < size; i++)
            product[i] += solver->penalty->l2[i] * direction[i];
        double length = left / dot(direction, product, size);
        for (size_t i = 0; i < size; i++) {
            x[i] += length * direction[i];
            residual[i] -= length * product[i];
        }
        precondition(solver, residual, scaled);
        double before = left;
        left = dot(residual, scaled, size);
        for (size_t i = 0; i < size; i++)
            direction[i] = scaled[i] + left / before * direction[i];
    }
    free(direction);
    return fabs(left) <= goal;
}

// The gradient of the quadratic after a step.
static void find_gradient(RowSystem *system, const double *at_start, const double *step,
                          double *out)
{
    row_system_multiply(system, step, out);
    for (size_t i = 0; i < system->size; i++)
        out[i] = at_start[i] - out[i];
}

// A step, and the gradient after it.
typedef struct {
    double *step, *gradient;
} Point;

// The dual objective of the elastic net, at that share of the way between two points. It is smooth
// and convex, and a ridge on the coefficients that it leaves free is Newton's step for it (Li, Sun
// and Toh, 2018). `at_zero` is the gradient where the penalised coefficients are all 0.
static double dual_objective(const Solver *solver, const double *penalised_b, const double *at_zero,
                             Point from, Point to, double share)
{
    const Selection *selection = solver->system->selection;
    double total = 0;
    for (size_t k = 0; k < selection->count; k++) {
        size_t i = selection->index[k];
        double x = penalised_b[i] + from.step[i] + share * (to.step[i] - from.step[i]);
        double gradient = from.gradient[i] + share * (to.gradient[i] - from.gradient[i]);
        double excess = fabs(gradient) - solver->penalty->l1[i];
        total += x * (at_zero[i] - gradient);
        if (excess > 0 && solver->penalty->l2[i] > 0)
            total += excess * excess / solver->penalty->l2[i];
    }
    return total;
}

// Frees the coefficients whose gradients pass their penalties, and gives their signs. Returns
// whether anything has changed.
static bool choose_free(Solver *solver, const double *gradient, double *sign)
{
    const Selection *selection = solver->system->selection;
    const double *l1 = solver->penalty->l1;
    bool has_changed = false;
    for (size_t k = 0; k < selection->count; k++) {
        size_t i = selection->index[k];
        double own = l1[i] > 0 && fabs(gradient[i]) > l1[i] ? copysign(1, gradient[i]) : 0;
        has_changed = has_changed || own != sign[i];
        sign[i] = own;
        solver->is_free[i] = own != 0 || l1[i] == 0;
    }
    return has_changed;
}

// Sets the others to 0, and solves for the free ones with their signs fixed.
static bool solve_free(Solver *solver, const double *penalised_b, const double *gradient,
                       const double *sign, double tolerance, double *step)
{
    size_t size = solver->system->size;
    const Penalty *penalty = solver->penalty;
    double *residual = COPY_OF(gradient, size);
    for (size_t i = 0; i < size; i++)
        step[i] = solver->is_free[i] ? 0 : -penalised_b[i];
    if (penalty->sparse)
        find_gradient(solver->system, gradient, step, residual);
    for (size_t i = 0; i < size; i++)
        residual[i] -= penalty->l2[i] * penalised_b[i] + penalty->l1[i] * sign[i];
    bool ok = prepare(solver) && conjugate_gradients(solver, residual, tolerance, step);
    free(residual);
    return ok;
}

static bool solve_elastic_net(Solver *solver, const double *penalised_b, const double *gradient,
                              double *sign, double tolerance, double *step)
{
    enum { MOST_ROUNDS = 200 };
    const double shortest = 1e-12;
    size_t size = solver->system->size;
    double *memory = NEW(double, 4 * size), *at_zero = memory + 3 * size;
    Point from = {memory, memory + size}, to = {step, memory + 2 * size};
    row_system_multiply(solver->system, penalised_b, at_zero);
    for (size_t i = 0; i < size; i++)
        at_zero[i] += gradient[i];
    bool solved = false;
    for (size_t round = 0; round < MOST_ROUNDS && !solved; round++) {
        if (!solve_free(solver, penalised_b, gradient, sign, tolerance, step))
            break;
        find_gradient(solver->system, gradient, step, to.gradient);
        double share = 1, before = round ? dual_objective(solver, penalised_b, at_zero, from, to, 0)
                                         : INFINITY;
        while (share > shortest &&
               !(dual_objective(solver, penalised_b, at_zero, from, to, share) < before))
            share /= 2;
        for (size_t i = 0; i < size; i++) {
            from.step[i] += share * (to.step[i] - from.step[i]);
            from.gradient[i] += share * (to.gradient[i] - from.gradient[i]);
        }
        // If no step gains, only rounding is left to choose between the sets.
        solved = share <= shortest || (!choose_free(solver, from.gradient, sign) && share == 1);
    }
    free(memory);
    return solved;
}

bool dual_step(Dual *dual, RowSystem *system, const Penalty *penalty, const double *b,
               const double *gradient, double tolerance, double *step)
{
    size_t size = system->size, width = system->problem->layout->columns;
    if (!dual->factors) {
        dual->equations = system->problem->equations;
        dual->factors = NEW(Square, dual->equations);
    }
    Solver solver = {dual,
                     system,
                     penalty,
                     NEW(bool, size),
                     NEW(double, size),
                     system->visit.rows.count <= 2 * width};
    double *penalised_b = NEW(double, size), *sign = NEW(double, size);
    for (size_t i = 0; i < size; i++)
        penalised_b[i] = penalty->l2[i] > 0 ? b[i] : 0;
    choose_free(&solver, gradient, sign);
    bool ok = penalty->sparse ? solve_elastic_net(&solver, penalised_b, gradient, sign, 1e-10, step)
                              : solve_free(&solver, penalised_b, gradient, sign, tolerance, step);
    free(sign);
    free(penalised_b);
    free(solver.is_free);
    free(solver.reciprocal);
    return ok;
}

void dual_free(Dual *dual)
{
    for (size_t e = 0; e < dual->equations; e++)
        square_free(&dual->factors[e]);
    free(dual->factors);
    square_free(&dual->products);
}
