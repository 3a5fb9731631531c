#include "infer/score_totals.h"

#include "base/memory.h"
#include "family/link.h"
#include "sums/outer_products.h"

// The first member of each kind of job.
typedef struct {
    const Problem *problem;
    const double *b;
    size_t size;    // coefficients
    size_t entries; // of them, that one row's score has
    OuterProducts meat;
    uint32_t *places; // room for a list of coefficients
} Scoring;

typedef struct {
    Visit visit;
    Link link;
} Worker;

static void scoring_start(Scoring *scoring, const Problem *problem, const double *b, Triangle *meat)
{
    const RowLayout *layout = problem->layout;
    size_t size = coefficient_count(problem);
    *scoring =
        (Scoring){.problem = problem,
                  .b = b,
                  .size = size,
                  .entries = problem->equations * (layout_numbers(layout) + layout->factor_count),
                  .places = NEW(uint32_t, size)};
    outer_products_start(&scoring->meat, meat, size);
}

static void scoring_finish(Scoring *scoring)
{
    outer_products_finish(&scoring->meat);
    free(scoring->places);
}

static void find_residuals(void *context, void *state)
{
    const Scoring *scoring = context;
    Worker *worker = state;
    link_rows(&worker->link, equations_of(scoring->problem), &worker->visit.rows, scoring->b, true);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    buffer_free(&worker->link.memory);
}

typedef struct {
    size_t number; // of the coefficient
    double value;
} ScoreEntry;

static inline void find_score(const Problem *problem, const Worker *worker, size_t row,
                              ScoreEntry *out)
{
    const RowLayout *layout = problem->layout;
    const Rows *rows = &worker->visit.rows;
    size_t numbers = layout_numbers(layout);
    for (size_t e = 0; e < problem->equations; e++) {
        double residual = worker->link.residual[e * rows->stride + row];
        size_t first = e * layout->columns;
        for (size_t j = 0; j < numbers; j++)
            *out++ = (ScoreEntry){first + j, residual * rows_column(rows, j)[row]};
        for (size_t f = 0; f < layout->factor_count; f++) {
            const Factor *factor = &layout->factors[f];
            size_t column = factor->column[rows_codes(rows, factor->category)[row]];
            *out++ =
                (ScoreEntry){first + column, residual * rows_column(rows, factor->partner)[row]};
        }
    }
}

// Clusters

// The totals of some of the groups. There is a pass over the rows for each such batch.
typedef struct {
    Scoring scoring;
    size_t first, count; // groups
    double *totals;      // `size` for each
    bool *has_rows;
    ScoreEntry *score;
} GroupBatch;

static bool is_in_batch(const GroupBatch *batch, size_t group)
{
    return group >= batch->first && group < batch->first + batch->count;
}

// Groups are numbered as they come, so where their rows lie together most chunks are passed over.
static void find_residuals_if_wanted(void *context, void *state)
{
    const Rows *rows = &((Worker *)state)->visit.rows;
    for (size_t row = 0; row < rows->count; row++) {
        if (is_in_batch(context, (size_t)rows->group[row])) {
            find_residuals(context, state);
            return;
        }
    }
}

static bool add_to_groups(void *context, void *state, Error *error)
{
    (void)error;
    GroupBatch *batch = context;
    const Scoring *scoring = &batch->scoring;
    const Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    for (size_t row = 0; row < rows->count; row++) {
        size_t group = (size_t)rows->group[row];
        if (!is_in_batch(batch, group))
            continue;
        batch->has_rows[group - batch->first] = true;
        double *total = batch->totals + (group - batch->first) * scoring->size;
        find_score(scoring->problem, worker, row, batch->score);
        for (size_t i = 0; i < scoring->entries; i++)
            total[batch->score[i].number] += batch->score[i].value;
    }
    return true;
}

// Adds the totals to the meat, and clears them. Returns how many groups had rows.
static size_t empty_batch(GroupBatch *batch)
{
    Scoring *scoring = &batch->scoring;
    size_t clusters = 0;
    for (size_t group = 0; group < batch->count; group++) {
        if (!batch->has_rows[group])
            continue;
        double *total = batch->totals + group * scoring->size;
        size_t count = 0;
        for (size_t i = 0; i < scoring->size; i++)
            if (total[i] != 0)
                scoring->places[count++] = (uint32_t)i;
        outer_products_add(&scoring->meat, total, scoring->places, count);
        for (size_t i = 0; i < count; i++)
            total[scoring->places[i]] = 0;
        batch->has_rows[group] = false;
        clusters++;
    }
    return clusters;
}

// The totals may take as much memory as the rows do: any batches give the same meat.
static size_t groups_at_a_time(const Scoring *scoring)
{
    enum { LEAST_BYTES = 16 << 20 };
    const Problem *problem = scoring->problem;
    size_t bytes = larger(problem->data.spool->held, LEAST_BYTES);
    return smaller(problem->clusters[0], bytes / (scoring->size * sizeof(double)));
}

bool sum_cluster_scores(const Problem *problem, const double *b, Triangle *meat, size_t *clusters,
                        Error *error)
{
    GroupBatch batch = {0};
    scoring_start(&batch.scoring, problem, b, meat);
    batch.count = groups_at_a_time(&batch.scoring);
    batch.totals = NEW(double, (batch.count * batch.scoring.size));
    batch.has_rows = NEW(bool, batch.count);
    batch.score = NEW(ScoreEntry, batch.scoring.entries);

    Visitor visitor = {&batch, sizeof(Worker), find_residuals_if_wanted, add_to_groups,
                       release_worker};
    bool ok = true;
    *clusters = 0;
    while (ok && batch.first < problem->clusters[0]) {
        ok = dataset_visit(&problem->data, 1, &visitor, error);
        *clusters += empty_batch(&batch);
        batch.first += batch.count;
    }
    visitor_free(&visitor);
    free(batch.totals);
    free(batch.has_rows);
    free(batch.score);
    scoring_finish(&batch.scoring);
    return ok;
}

// A sliding window

typedef struct {
    Scoring scoring; // its places are the coefficients that some row in the window has
    size_t length, listed;
    ScoreEntry *recent; // the scores of the rows in it, in a ring
    size_t entered, left;

    // For each coefficient.
    size_t *rows_with;
    DoubleDouble *total;
    double *rounded;
    bool *is_listed;
} Window;

static ScoreEntry *score_in_ring(const Window *window, size_t row)
{
    return window->recent + row % window->length * window->scoring.entries;
}

static void enter_window(Window *window, const Worker *worker, size_t row)
{
    ScoreEntry *score = score_in_ring(window, window->entered++);
    find_score(window->scoring.problem, worker, row, score);
    for (size_t i = 0; i < window->scoring.entries; i++) {
        size_t number = score[i].number;
        dd_accumulate(&window->total[number], dd(score[i].value));
        window->rows_with[number]++;
        if (!window->is_listed[number])
            window->scoring.places[window->listed++] = (uint32_t)number;
        window->is_listed[number] = true;
    }
}

static void leave_window(Window *window)
{
    const ScoreEntry *score = score_in_ring(window, window->left++);
    for (size_t i = 0; i < window->scoring.entries; i++) {
        dd_accumulate(&window->total[score[i].number], dd(-score[i].value));
        window->rows_with[score[i].number]--;
    }
}

static void add_window_to_meat(Window *window)
{
    uint32_t *places = window->scoring.places;
    size_t kept = 0;
    for (size_t i = 0; i < window->listed; i++) {
        uint32_t number = places[i];
        if (window->rows_with[number]) {
            window->rounded[number] = window->total[number].hi;
            places[kept++] = number;
        } else {
            window->total[number] = dd(0);
            window->is_listed[number] = false;
        }
    }
    window->listed = kept;
    outer_products_add(&window->scoring.meat, window->rounded, places, kept);
}

static bool slide_over_chunk(void *context, void *state, Error *error)
{
    (void)error;
    Window *window = context;
    const Worker *worker = state;
    for (size_t row = 0; row < worker->visit.rows.count; row++) {
        if (window->entered >= window->length)
            leave_window(window);
        enter_window(window, worker, row);
        add_window_to_meat(window);
    }
    return true;
}

bool sum_window_scores(const Problem *problem, const double *b, Triangle *meat, Error *error)
{
    Window window = {.length = problem->method.lags + 1};
    scoring_start(&window.scoring, problem, b, meat);
    size_t size = window.scoring.size;
    window.recent = NEW(ScoreEntry, (window.length * window.scoring.entries));
    window.rows_with = NEW(size_t, size);
    window.total = NEW(DoubleDouble, size);
    window.rounded = NEW(double, size);
    window.is_listed = NEW(bool, size);

    Visitor visitor = {&window, sizeof(Worker), find_residuals, slide_over_chunk, release_worker};
    bool ok = dataset_visit(&problem->data, 1, &visitor, error);
    visitor_free(&visitor);
    while (window.left + 1 < window.entered) {
        leave_window(&window);
        add_window_to_meat(&window);
    }
    free(window.recent);
    free(window.rows_with);
    free(window.total);
    free(window.rounded);
    free(window.is_listed);
    scoring_finish(&window.scoring);
    return ok;
}
