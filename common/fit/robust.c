// The meat is always a sum of outer products, and so is summed as X'WX is, and stays positive:
// of the rows' scores for HC, of each group's total for clusters, and for Newey and West's
// weights of the totals in a window that slides over the rows.
#include "fit/robust.h"

#include "base/memory.h"
#include "fit/link.h"

typedef struct {
    const Problem *problem;
    double *b;
    size_t equations, size;
    CovarianceRoot inverse; // for leverages
    Triangle *pairs, meat;

    double *totals; // of each group; or the last lags + 1 rows' scores, in a ring
    bool *present;
    Wide *window;
    size_t rows_seen;

    double *tile; // vectors waiting to be added to the meat
    size_t waiting;
    Buffer scratch;
} Sandwich;

typedef struct {
    Visit visit;
    Link link;
    Triangle *pairs;
    size_t pair_count;
    bool full_leverage;
} Worker;

static bool is_by_row(const Sandwich *sandwich)
{
    return sandwich->problem->method.errors == ERRORS_HC1 ||
           sandwich->problem->method.errors == ERRORS_HC3;
}

static void inflate_by_leverage(const Sandwich *sandwich, Worker *worker)
{
    const Rows *rows = &worker->visit.rows;
    Link *link = &worker->link;
    root_variances(&sandwich->inverse, sandwich->problem->shape, rows, link->spare,
                   &worker->visit.scratch);
    for (size_t row = 0; row < rows->count; row++) {
        double rest = 1 - link->curvature[row] / rows->frequency[row] * link->spare[row];
        worker->full_leverage |= rest < 1e-8;
        link->residual[row] /= rest;
    }
}

static void score_rows(void *context, void *state)
{
    const Sandwich *sandwich = context;
    const Shape *shape = sandwich->problem->shape;
    Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    Link *link = &worker->link;
    link_rows(link, sandwich->problem, rows, sandwich->b, true);
    if (!is_by_row(sandwich))
        return;
    if (sandwich->inverse.alone)
        inflate_by_leverage(sandwich, worker);
    if (!worker->pairs)
        worker->pairs = NEW(Triangle, worker->pair_count = triangle_start(sandwich->equations));
    for (size_t e = 0; e < sandwich->equations; e++) {
        for (size_t f = 0; f <= e; f++) {
            double *weight = link->curvature + pair_number(e, f) * rows->stride;
            for (size_t row = 0; row < rows->count; row++)
                weight[row] = link->residual[e * rows->stride + row] *
                              link->residual[f * rows->stride + row] / rows->frequency[row];
            triangle_clear(&worker->pairs[pair_number(e, f)], shape->dense);
            gram_add_dense(&worker->pairs[pair_number(e, f)], shape, rows, weight, true,
                           &worker->visit.scratch);
        }
    }
}

static void add_score(const Sandwich *sandwich, const Worker *worker, size_t row, double *total)
{
    const Shape *shape = sandwich->problem->shape;
    const Rows *rows = &worker->visit.rows;
    for (size_t e = 0; e < sandwich->equations; e++, total += shape->columns) {
        double residual = worker->link.residual[e * rows->stride + row];
        for (size_t j = 0; j < shape_numbers(shape); j++)
            total[j] += residual * rows_column(rows, j)[row];
        for (const Factor *factor = shape->factors; factor < shape->factors + shape->factor_count;
             factor++)
            total[factor->column[rows_codes(rows, factor->category)[row]]] +=
                residual * rows_column(rows, factor->partner)[row];
    }
}

static void empty_tile(Sandwich *sandwich)
{
    Matrix vectors = {sandwich->tile, GRAM_TILE, sandwich->size, sandwich->waiting};
    gram_add_matrix(&sandwich->meat, &vectors, NULL, true, &sandwich->scratch);
    memset(sandwich->tile, 0, sandwich->size * GRAM_TILE * sizeof *sandwich->tile);
    sandwich->waiting = 0;
}

// Where the next vector goes, its entries GRAM_TILE apart.
static double *next_vector(Sandwich *sandwich)
{
    if (sandwich->waiting == GRAM_TILE)
        empty_tile(sandwich);
    return sandwich->tile + sandwich->waiting++;
}

// With no worker, the window slides on past the last row.
static void slide_window(Sandwich *sandwich, const Worker *worker, size_t row)
{
    double *score = sandwich->totals +
                    sandwich->rows_seen++ % (sandwich->problem->method.lags + 1) * sandwich->size;
    double *vector = next_vector(sandwich),
           *leaving = sandwich->totals + (sandwich->problem->method.lags + 1) * sandwich->size;
    for (size_t i = 0; i < sandwich->size; i++) {
        leaving[i] = score[i];
        score[i] = 0;
    }
    if (worker)
        add_score(sandwich, worker, row, score);
    for (size_t i = 0; i < sandwich->size; i++) {
        wide_accumulate(&sandwich->window[i], wide_sum(score[i], -leaving[i]));
        vector[i * GRAM_TILE] = sandwich->window[i].hi;
    }
}

static bool add_scores(void *context, void *state, Error *error)
{
    Sandwich *sandwich = context;
    Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    if (worker->full_leverage)
        return fail(error,
                    "HC3 errors are undefined here, since a row alone decides a coefficient\n"
                    "Use --errors hc1, or merge levels that have one row.");
    for (size_t pair = 0; pair < worker->pair_count; pair++) {
        triangle_add(&sandwich->pairs[pair], &worker->pairs[pair]);
        gram_add_levels(&sandwich->pairs[pair], sandwich->problem->shape, rows,
                        worker->link.curvature + pair * rows->stride, true, &worker->visit.scratch);
    }
    for (size_t row = 0; sandwich->window && row < rows->count; row++)
        slide_window(sandwich, worker, row);
    for (size_t row = 0; sandwich->present && row < rows->count; row++) {
        sandwich->present[rows->group[row]] = true;
        add_score(sandwich, worker, row,
                  sandwich->totals + (size_t)rows->group[row] * sandwich->size);
    }
    return true;
}

static void release_worker(void *state)
{
    Worker *worker = state;
    for (size_t pair = 0; pair < worker->pair_count; pair++)
        triangle_free(&worker->pairs[pair]);
    free(worker->pairs);
    buffer_free(&worker->link.memory);
}

// Completes the meat, and returns the factor that its kind multiplies it by.
static double finish_meat(Sandwich *sandwich, const Fit *fit)
{
    const Problem *problem = sandwich->problem;
    double n = problem->sums->frequency.hi, groups = 0;
    if (is_by_row(sandwich)) {
        join_pairs(&sandwich->meat, sandwich->pairs, sandwich->equations, problem->shape->columns);
        return problem->method.errors == ERRORS_HC1 ? n / fit->df_residual : 1;
    }
    for (size_t lag = 0; sandwich->window && lag < problem->method.lags; lag++)
        slide_window(sandwich, NULL, 0);
    for (size_t group = 0; sandwich->present && group < problem->groups; group++) {
        double *vector = next_vector(sandwich);
        for (size_t i = 0; i < sandwich->size; i++)
            vector[i * GRAM_TILE] = sandwich->totals[group * sandwich->size + i];
        groups += sandwich->present[group];
    }
    empty_tile(sandwich);
    if (sandwich->window)
        return 1 / (double)(problem->method.lags + 1);
    return groups / (groups - 1) * (problem->shape->linear ? (n - 1) / fit->df_residual : 1);
}

static void prepare(Sandwich *sandwich, const Cholesky *bread)
{
    const Problem *problem = sandwich->problem;
    ErrorKind kind = problem->method.errors;
    for (size_t i = 0; i < sandwich->size; i++)
        sandwich->b[i] = isnan(sandwich->b[i]) ? 0 : sandwich->b[i];
    sandwich->pairs = NEW(Triangle, triangle_start(sandwich->equations));
    if (kind == ERRORS_HC3)
        root_of_inverse(&sandwich->inverse, sandwich->size, bread, 1);
    if (is_by_row(sandwich))
        return;
    sandwich->tile = NEW(double, sandwich->size *GRAM_TILE);
    sandwich->totals = NEW(
        double, (kind == ERRORS_HAC ? problem->method.lags + 2 : problem->groups) * sandwich->size);
    if (kind == ERRORS_HAC)
        sandwich->window = NEW(Wide, sandwich->size);
    else
        sandwich->present = NEW(bool, problem->groups);
}

static void sandwich_free(Sandwich *sandwich)
{
    for (size_t pair = 0; pair < triangle_start(sandwich->equations); pair++)
        triangle_free(&sandwich->pairs[pair]);
    triangle_free(&sandwich->meat);
    root_free(&sandwich->inverse);
    buffer_free(&sandwich->scratch);
    void *arrays[] = {sandwich->b,       sandwich->pairs,  sandwich->totals,
                      sandwich->present, sandwich->window, sandwich->tile};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

bool robust_covariance(const Problem *problem, const Cholesky *bread, Fit *fit, Error *error)
{
    if (problem->method.errors == ERRORS_HAC && problem->method.lags >= problem->sums->rows)
        return fail(error, "hac:%zu needs more rows than lags", problem->method.lags);
    size_t size = fit->equations * problem->shape->columns;
    Sandwich sandwich = {.problem = problem,
                         .b = COPY_OF(fit->estimate, size),
                         .equations = fit->equations,
                         .size = size};
    prepare(&sandwich, bread);
    Visitor visitor = {&sandwich, sizeof(Worker), score_rows, add_scores, release_worker};
    bool ok = dataset_visit(&problem->data, 1, &visitor, error);
    double factor = ok ? finish_meat(&sandwich, fit) : 1;
    if (!isfinite(factor) || factor <= 0)
        ok = fail(
            error,
            "robust errors need more rows than coefficients, and clustered ones two groups or more");
    if (ok) {
        Cholesky meat = {0};
        cholesky_factor(&meat, &sandwich.meat, NULL, bread->index, bread->count);
        root_of_sandwich(&fit->root, size, bread, &meat, sqrt(factor));
        cholesky_free(&meat);
    }
    visitor_free(&visitor);
    sandwich_free(&sandwich);
    return ok;
}
