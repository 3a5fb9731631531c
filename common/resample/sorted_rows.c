#include "resample/sorted_rows.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/link.h"
#include "resample/partition.h"
#include "resample/scoring.h"

typedef struct {
    SortedRows *sorted;
    const Folds *folds;
} SortJob;

typedef struct {
    Visit visit;
    Partition partition;
} Sorter;

static void sort_chunk(void *context, void *state)
{
    Sorter *sorter = state;
    partition_make(&sorter->partition, ((SortJob *)context)->folds, &sorter->visit);
}

static bool store_chunk(void *context, void *state, Error *error)
{
    SortedRows *sorted = ((SortJob *)context)->sorted;
    const Partition *partition = &((Sorter *)state)->partition;
    for (size_t i = 0; i < partition->count; i++) {
        const FoldRows *own = &partition->folds[i];
        size_t stored = sorted->spool.count;
        APPEND(sorted->fold_of, stored, own->fold);
        if (!spool_add(&sorted->spool, own->rows.bytes.bytes, own->rows.bytes.length, error))
            return false;
    }
    return true;
}

static void release_sorter(void *state)
{
    partition_free(&((Sorter *)state)->partition);
}

bool sorted_rows_make(SortedRows *sorted, const Folds *folds, const Dataset *dataset, size_t memory,
                      Error *error)
{
    *sorted = (SortedRows){.layout = dataset->layout};
    spool_init(&sorted->spool, memory);
    SortJob job = {sorted, folds};
    Visitor visitor = {&job, sizeof(Sorter), sort_chunk, store_chunk, release_sorter};
    bool ok = dataset_visit(dataset, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}

void sorted_rows_free(SortedRows *sorted)
{
    spool_free(&sorted->spool);
    free(sorted->fold_of);
}

static void hide_fold(const void *context, Visit *visit)
{
    const SortedFold *hidden = context;
    if (hidden->sorted->fold_of[visit->chunk] == hidden->fold)
        visit->rows.count = 0;
}

Dataset sorted_rows_without(const SortedFold *hidden)
{
    const SortedRows *sorted = hidden->sorted;
    return (Dataset){
        .layout = sorted->layout, .spool = &sorted->spool, .filter = {hide_fold, hidden}};
}

typedef struct {
    const SortedRows *sorted;
    PathFit *fits;
    size_t count;
    size_t next; // chunk
} SumJob;

// A thread takes a run of chunks, and serves every fit from each while it is in the cache.
typedef struct {
    size_t first, end;
    PathSums *fitted, *held_out; // for each fit
    Link link;
    Buffer loaded, weights;
    Error error;
    bool failed;
} Summer;

static bool take_chunks(void *context, void *state)
{
    enum { RUN_BYTES = 2 << 20 }; // enough that waiting for a turn to merge costs little
    SumJob *job = context;
    Summer *summer = state;
    const Spool *spool = &job->sorted->spool;
    size_t bytes = 0;
    summer->first = job->next;
    while (job->next < spool->count && bytes < RUN_BYTES)
        bytes += spool->chunks[job->next++].size;
    summer->end = job->next;
    return summer->end > summer->first;
}

static void add_rows(PathSums *sums, const PathFit *fit, const Rows *rows, Link *link)
{
    const Problem *problem = fit->problem;
    const RowLayout *layout = problem->layout;
    link_rows(link, problem, rows, fit->b, fit->exact);
    sums->loss += link->loss;
    for (size_t e = 0; e < problem->equations; e++)
        rows_project(layout, rows, link->residual + e * rows->stride, fit->exact,
                     sums->gradient + e * layout->columns);
    Matrix curvatures = {link->curvature, rows->stride, pair_count(problem->equations),
                         rows->count};
    kernels->project(&curvatures, rows_column(rows, BIAS_COLUMN), false, sums->curvature);
}

static void add_held_out_rows(Summer *summer, PathSums *sums, const PathFit *fit, Rows rows)
{
    double *weights = scratch_aligned(&summer->weights, rows.stride * sizeof *weights);
    scoring_weights(fit->problem, &rows, weights);
    rows.weight = weights;
    sums->weight += padded_dot(weights, rows_column(&rows, BIAS_COLUMN), rows.count);
    add_rows(sums, fit, &rows, &summer->link);
}

static void add_fitted_rows(Summer *summer, PathSums *sums, const PathFit *fit, Rows rows)
{
    if (fit->problem->data.class_weight)
        dataset_weigh_classes(&fit->problem->data, &rows, &summer->weights);
    add_rows(sums, fit, &rows, &summer->link);
}

static void sum_chunks(void *context, void *state)
{
    const SumJob *job = context;
    const SortedRows *sorted = job->sorted;
    Summer *summer = state;
    for (size_t chunk = summer->first; chunk < summer->end; chunk++) {
        void *bytes = spool_get(&sorted->spool, chunk, &summer->loaded, &summer->error);
        summer->failed = !bytes;
        if (summer->failed)
            return;
        Rows rows = rows_at(sorted->layout, bytes);
        for (size_t i = 0; i < job->count; i++) {
            if (job->fits[i].state != PATH_NEEDS_SUMS)
                continue;
            if (sorted->fold_of[chunk] == i)
                add_held_out_rows(summer, &summer->held_out[i], &job->fits[i], rows);
            else
                add_fitted_rows(summer, &summer->fitted[i], &job->fits[i], rows);
        }
    }
}

static bool merge_sums(void *context, void *state, Error *error)
{
    const SumJob *job = context;
    Summer *summer = state;
    if (summer->failed) {
        *error = summer->error;
        return false;
    }
    for (size_t i = 0; i < job->count; i++) {
        PathFit *fit = &job->fits[i];
        if (fit->state != PATH_NEEDS_SUMS)
            continue;
        path_sums_move(&fit->fitted, &summer->fitted[i], fit->problem);
        path_sums_move(&fit->held_out, &summer->held_out[i], fit->problem);
    }
    return true;
}

static void summer_init(Summer *summer, const SumJob *job)
{
    summer->fitted = NEW(PathSums, job->count);
    summer->held_out = NEW(PathSums, job->count);
    for (size_t i = 0; i < job->count; i++) {
        if (job->fits[i].state != PATH_NEEDS_SUMS)
            continue;
        path_sums_init(&summer->fitted[i], job->fits[i].problem);
        path_sums_init(&summer->held_out[i], job->fits[i].problem);
    }
}

static void summer_free(Summer *summer, const SumJob *job)
{
    for (size_t i = 0; i < job->count; i++) {
        path_sums_free(&summer->fitted[i]);
        path_sums_free(&summer->held_out[i]);
    }
    free(summer->fitted);
    free(summer->held_out);
    buffer_free(&summer->link.memory);
    buffer_free(&summer->loaded);
    buffer_free(&summer->weights);
}

bool sorted_rows_sum(const SortedRows *sorted, PathFit *fits, size_t count, Error *error)
{
    SumJob job = {sorted, fits, count};
    size_t threads = smaller(parallel_threads(), sorted->spool.count);
    Summer *summers = NEW(Summer, threads);
    for (size_t i = 0; i < threads; i++)
        summer_init(&summers[i], &job);
    Loop loop = {&job, summers, sizeof(Summer), threads, take_chunks, sum_chunks, merge_sums};
    bool ok = parallel_run(&loop, error);
    for (size_t i = 0; i < threads; i++)
        summer_free(&summers[i], &job);
    free(summers);
    return ok;
}
