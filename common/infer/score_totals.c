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

static void scoring_start(Scoring *scoring, const Scores *scores, Triangle *meat)
{
    const Problem *problem = scores->problem;
    const RowLayout *layout = problem->layout;
    size_t size = coefficient_count(problem);
    *scoring =
        (Scoring){.problem = problem,
                  .b = scores->b,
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

// The totals of some of the clusters. There is a pass over the rows for each such batch.
typedef struct {
    Scoring scoring;
    size_t clustering;
    size_t first, count; // clusters
    double *totals;      // `size` for each
    bool *has_rows;
    ScoreEntry *score;
} ClusterBatch;

static bool is_in_batch(const ClusterBatch *batch, size_t cluster)
{
    return cluster >= batch->first && cluster < batch->first + batch->count;
}

// Clusters are numbered as they come, so where their rows lie together most chunks are passed over.
static void find_residuals_if_wanted(void *context, void *state)
{
    const ClusterBatch *batch = context;
    const Rows *rows = &((Worker *)state)->visit.rows;
    for (size_t row = 0; row < rows->count; row++) {
        if (is_in_batch(batch, (size_t)rows_clusters(rows, batch->clustering)[row])) {
            find_residuals(context, state);
            return;
        }
    }
}

static bool add_to_clusters(void *context, void *state, Error *error)
{
    (void)error;
    ClusterBatch *batch = context;
    const Scoring *scoring = &batch->scoring;
    const Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    for (size_t row = 0; row < rows->count; row++) {
        size_t cluster = (size_t)rows_clusters(rows, batch->clustering)[row];
        if (!is_in_batch(batch, cluster))
            continue;
        batch->has_rows[cluster - batch->first] = true;
        double *total = batch->totals + (cluster - batch->first) * scoring->size;
        find_score(scoring->problem, worker, row, batch->score);
        for (size_t i = 0; i < scoring->entries; i++)
            total[batch->score[i].number] += batch->score[i].value;
    }
    return true;
}

// Adds the totals to the meat, and clears them. Returns how many clusters had rows.
static size_t empty_batch(ClusterBatch *batch)
{
    Scoring *scoring = &batch->scoring;
    size_t clusters = 0;
    for (size_t cluster = 0; cluster < batch->count; cluster++) {
        if (!batch->has_rows[cluster])
            continue;
        double *total = batch->totals + cluster * scoring->size;
        size_t count = 0;
        for (size_t i = 0; i < scoring->size; i++)
            if (total[i] != 0)
                scoring->places[count++] = (uint32_t)i;
        outer_products_add(&scoring->meat, total, scoring->places, count);
        for (size_t i = 0; i < count; i++)
            total[scoring->places[i]] = 0;
        batch->has_rows[cluster] = false;
        clusters++;
    }
    return clusters;
}

// The totals may take as much memory as the rows do: any batches give the same meat.
static size_t clusters_at_a_time(const Scoring *scoring, size_t clustering)
{
    enum { LEAST_BYTES = 16 << 20 };
    const Problem *problem = scoring->problem;
    size_t bytes = larger(problem->data.spool->held, LEAST_BYTES);
    return smaller(problem->clusters[clustering], bytes / (scoring->size * sizeof(double)));
}

bool sum_cluster_scores(const Scores *scores, size_t clustering, Triangle *meat, size_t *clusters,
                        Error *error)
{
    const Problem *problem = scores->problem;
    ClusterBatch batch = {.clustering = clustering};
    scoring_start(&batch.scoring, scores, meat);
    batch.count = clusters_at_a_time(&batch.scoring, clustering);
    batch.totals = NEW(double, (batch.count * batch.scoring.size));
    batch.has_rows = NEW(bool, batch.count);
    batch.score = NEW(ScoreEntry, batch.scoring.entries);

    Visitor visitor = {&batch, sizeof(Worker), find_residuals_if_wanted, add_to_clusters,
                       release_worker};
    bool ok = true;
    *clusters = 0;
    while (ok && batch.first < problem->clusters[clustering]) {
        ok = dataset_visit(&scores->data, 1, &visitor, error);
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
    int32_t group;   // of the rows in it
    bool *has_ended; // for each group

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

// Over the end of a series, which may be shorter than the window.
static void slide_off(Window *window)
{
    for (size_t place = window->entered; place + 1 < window->entered + window->length; place++) {
        if (place >= window->length && window->left < window->entered)
            leave_window(window);
        add_window_to_meat(window);
    }
    while (window->left < window->entered)
        leave_window(window);
    window->entered = window->left = 0;
}

static bool slide_over_chunk(void *context, void *state, Error *error)
{
    Window *window = context;
    const Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    for (size_t row = 0; row < rows->count; row++) {
        if (rows->group && window->entered && rows->group[row] != window->group) {
            slide_off(window);
            window->has_ended[window->group] = true;
            if (window->has_ended[rows->group[row]])
                return fail_because(
                    error, REASON_GROUPS_INTERLEAVED,
                    "hac errors need each group's rows together, and a group comes back after another");
        }
        window->group = rows->group ? rows->group[row] : 0;
        if (window->entered >= window->length)
            leave_window(window);
        enter_window(window, worker, row);
        add_window_to_meat(window);
    }
    return true;
}

bool sum_window_scores(const Scores *scores, Triangle *meat, Error *error)
{
    const Problem *problem = scores->problem;
    Window window = {.length = problem->method.lags + 1, .has_ended = NEW(bool, problem->groups)};
    scoring_start(&window.scoring, scores, meat);
    size_t size = window.scoring.size;
    window.recent = NEW(ScoreEntry, (window.length * window.scoring.entries));
    window.rows_with = NEW(size_t, size);
    window.total = NEW(DoubleDouble, size);
    window.rounded = NEW(double, size);
    window.is_listed = NEW(bool, size);

    Visitor visitor = {&window, sizeof(Worker), find_residuals, slide_over_chunk, release_worker};
    bool ok = dataset_visit(&scores->data, 1, &visitor, error);
    visitor_free(&visitor);
    slide_off(&window);
    free(window.has_ended);
    free(window.recent);
    free(window.rows_with);
    free(window.total);
    free(window.rounded);
    free(window.is_listed);
    scoring_finish(&window.scoring);
    return ok;
}
