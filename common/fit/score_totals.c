#include "fit/score_totals.h"

#include "base/memory.h"
#include "fit/link.h"

typedef struct {
    const Problem *problem;
    const double *b;
    size_t size; // coefficients

    // Vectors wait in a tile, entry by entry, until there are enough for the kernel.
    Triangle *meat;
    double *tile;
    size_t waiting;
    Buffer scratch;

    double *group_totals; // `size` for each group
    bool *has_rows;

    double *recent_scores; // of the last lags + 1 rows, in a ring
    double *leaving;
    DoubleDouble *window_total;
    size_t rows_seen;
} Totals;

typedef struct {
    Visit visit;
    Link link;
} Worker;

static void find_residuals(void *context, void *state)
{
    const Totals *totals = context;
    Worker *worker = state;
    link_rows(&worker->link, totals->problem, &worker->visit.rows, totals->b, true);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    buffer_free(&worker->link.memory);
}

static void add_score(const Problem *problem, const Worker *worker, size_t row, double *total)
{
    const RowLayout *layout = problem->layout;
    const Rows *rows = &worker->visit.rows;
    size_t numbers = layout_numbers(layout);
    for (size_t e = 0; e < problem->equations; e++) {
        double residual = worker->link.residual[e * rows->stride + row];
        double *own = total + e * layout->columns;
        for (size_t j = 0; j < numbers; j++)
            own[j] += residual * rows_column(rows, j)[row];
        for (size_t f = 0; f < layout->factor_count; f++) {
            const Factor *factor = &layout->factors[f];
            size_t column = factor->column[rows_codes(rows, factor->category)[row]];
            own[column] += residual * rows_column(rows, factor->partner)[row];
        }
    }
}

static void empty_tile(Totals *totals)
{
    Matrix vectors = {totals->tile, GRAM_TILE, totals->size, totals->waiting};
    gram_add_matrix(totals->meat, &vectors, NULL, true, &totals->scratch);
    memset(totals->tile, 0, totals->size * GRAM_TILE * sizeof *totals->tile);
    totals->waiting = 0;
}

// Where the next vector goes, its entries GRAM_TILE apart.
static double *next_vector(Totals *totals)
{
    if (totals->waiting == GRAM_TILE)
        empty_tile(totals);
    return totals->tile + totals->waiting++;
}

static Totals start_totals(const Problem *problem, const double *b, Triangle *meat)
{
    size_t size = coefficient_count(problem);
    return (Totals){.problem = problem,
                    .b = b,
                    .size = size,
                    .meat = meat,
                    .tile = NEW(double, (size * GRAM_TILE))};
}

static bool visit_rows(Totals *totals, bool (*add)(void *, void *, Error *), Error *error)
{
    Visitor visitor = {totals, sizeof(Worker), find_residuals, add, release_worker};
    bool ok = dataset_visit(&totals->problem->data, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}

static void finish_totals(Totals *totals)
{
    empty_tile(totals);
    free(totals->tile);
    buffer_free(&totals->scratch);
    free(totals->group_totals);
    free(totals->has_rows);
    free(totals->recent_scores);
    free(totals->leaving);
    free(totals->window_total);
}

static bool add_to_groups(void *context, void *state, Error *error)
{
    (void)error;
    Totals *totals = context;
    const Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    for (size_t row = 0; row < rows->count; row++) {
        size_t group = (size_t)rows->group[row];
        totals->has_rows[group] = true;
        add_score(totals->problem, worker, row, totals->group_totals + group * totals->size);
    }
    return true;
}

bool sum_cluster_scores(const Problem *problem, const double *b, Triangle *meat, size_t *clusters,
                        Error *error)
{
    Totals totals = start_totals(problem, b, meat);
    totals.group_totals = NEW(double, (problem->groups * totals.size));
    totals.has_rows = NEW(bool, problem->groups);
    bool ok = visit_rows(&totals, add_to_groups, error);
    *clusters = 0;
    for (size_t group = 0; group < problem->groups; group++) {
        if (!totals.has_rows[group])
            continue;
        double *vector = next_vector(&totals);
        for (size_t i = 0; i < totals.size; i++)
            vector[i * GRAM_TILE] = totals.group_totals[group * totals.size + i];
        ++*clusters;
    }
    finish_totals(&totals);
    return ok;
}

// With no worker, the window slides on past the last row.
static void slide_window(Totals *totals, const Worker *worker, size_t row)
{
    size_t length = totals->problem->method.lags + 1;
    double *score = totals->recent_scores + totals->rows_seen++ % length * totals->size;
    memcpy(totals->leaving, score, totals->size * sizeof *score);
    memset(score, 0, totals->size * sizeof *score);
    if (worker)
        add_score(totals->problem, worker, row, score);

    double *vector = next_vector(totals);
    for (size_t i = 0; i < totals->size; i++) {
        dd_accumulate(&totals->window_total[i], dd_sum(score[i], -totals->leaving[i]));
        vector[i * GRAM_TILE] = totals->window_total[i].hi;
    }
}

static bool add_to_window(void *context, void *state, Error *error)
{
    (void)error;
    const Worker *worker = state;
    for (size_t row = 0; row < worker->visit.rows.count; row++)
        slide_window(context, worker, row);
    return true;
}

bool sum_window_scores(const Problem *problem, const double *b, Triangle *meat, Error *error)
{
    size_t lags = problem->method.lags;
    Totals totals = start_totals(problem, b, meat);
    totals.recent_scores = NEW(double, (lags + 1) * totals.size);
    totals.leaving = NEW(double, totals.size);
    totals.window_total = NEW(DoubleDouble, totals.size);
    bool ok = visit_rows(&totals, add_to_window, error);
    for (size_t lag = 0; lag < lags; lag++)
        slide_window(&totals, NULL, 0);
    finish_totals(&totals);
    return ok;
}
