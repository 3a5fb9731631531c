#include "resample/path_pass.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "family/link.h"
#include "kernel/dot.h"
#include "resample/scoring.h"

typedef struct {
    const SortedRows *sorted;
    size_t next; // chunk
    bool exact;
} PassJob;

// One thread's share of one fit.
typedef struct {
    PathFit *fit;
    size_t fold;
    PathSums fitted, held_out;
    Link link;
} Share;

// A thread takes a run of chunks, and serves every fit from each while it is in the cache.
typedef struct {
    size_t first, end;
    Share *shares;
    size_t share_count;

    // For the kernels: an entry for each equation of each share.
    const double **b, **residuals;
    double **etas;
    DoubleDouble **gradients;

    Buffer loaded, weights;
    Error error;
    bool failed;
} Worker;

static bool take_chunks(void *context, void *state)
{
    enum { RUN_BYTES = 2 << 20 }; // enough that waiting for a turn to merge costs little
    PassJob *job = context;
    Worker *worker = state;
    const Spool *spool = &job->sorted->spool;
    size_t bytes = 0;
    worker->first = job->next;
    while (job->next < spool->count && bytes < RUN_BYTES)
        bytes += spool->chunks[job->next++].size;
    worker->end = job->next;
    return worker->end > worker->first;
}

// Lists the share's equations for the kernels, from `place` on, and starts their predictors.
static void list_equations(Worker *worker, size_t place, Share *share, const Rows *rows,
                           size_t fold)
{
    const Problem *problem = share->fit->problem;
    const RowLayout *layout = problem->layout;
    PathSums *sums = share->fold == fold ? &share->held_out : &share->fitted;
    link_make_room(&share->link, equations_of(problem), rows);
    for (size_t e = 0; e < problem->equations; e++) {
        size_t at = place + e;
        worker->b[at] = share->fit->b + e * layout->columns;
        worker->etas[at] = share->link.eta + e * rows->stride;
        worker->residuals[at] = share->link.residual + e * rows->stride;
        worker->gradients[at] = sums->gradient + e * layout->columns;
        rows_combine_levels(layout, rows, worker->b[at], rows->offset, worker->etas[at]);
    }
}

// From the predictors to the residuals, adding up the loss and the curvature.
static void derive(Share *share, Rows rows, size_t fold, Buffer *memory)
{
    const Problem *problem = share->fit->problem;
    const double *ones = rows_column(&rows, BIAS_COLUMN);
    PathSums *sums = &share->fitted;
    if (share->fold == fold) {
        sums = &share->held_out;
        rows.weight = scratch_aligned(memory, rows.stride * sizeof *rows.weight);
        scoring_weights(problem, &rows, rows.weight);
        sums->weight += padded_dot(rows.weight, ones, rows.count);
    } else if (problem->data.class_weight) {
        dataset_weigh_classes(&problem->data, &rows, memory);
    }
    problem->layout->family->derive(&share->link, &rows);
    sums->loss += share->link.loss;
    for (size_t e = 0; e < problem->equations; e++) {
        for (size_t f = 0; f <= e; f++) {
            Matrix curvatures = {link_curvatures(&share->link, &rows, e, f), rows.stride, 1,
                                 rows.count};
            kernels->project(&curvatures, ones, false, &sums->curvature[pair_number(e, f)]);
        }
    }
}

static void sum_chunk(const PassJob *job, Worker *worker, const Rows *rows, size_t fold)
{
    const RowLayout *layout = job->sorted->layout;
    Matrix x = rows_matrix(rows, layout_numbers(layout));
    size_t equations = 0;
    for (size_t i = 0; i < worker->share_count; i++) {
        list_equations(worker, equations, &worker->shares[i], rows, fold);
        equations += worker->shares[i].fit->problem->equations;
    }

    if (job->exact)
        for (size_t e = 0; e < equations; e++)
            kernels->combine(&x, worker->b[e], true, worker->etas[e]);
    else
        kernels->combine_several(&x, worker->b, equations, worker->etas);

    for (size_t i = 0; i < worker->share_count; i++)
        derive(&worker->shares[i], *rows, fold, &worker->weights);

    const char *next_chunk = rows->bytes.bytes + rows->bytes.length; // as a rule
    if (job->exact)
        for (size_t e = 0; e < equations; e++)
            kernels->project(&x, worker->residuals[e], true, worker->gradients[e]);
    else
        kernels->project_several(&x, worker->residuals, equations, worker->gradients, next_chunk);
    for (size_t e = 0; e < equations; e++)
        rows_project_levels(layout, rows, worker->residuals[e], job->exact, worker->gradients[e]);
}

static void sum_chunks(void *context, void *state)
{
    const PassJob *job = context;
    const SortedRows *sorted = job->sorted;
    Worker *worker = state;
    for (size_t chunk = worker->first; chunk < worker->end; chunk++) {
        void *bytes = spool_get(&sorted->spool, chunk, &worker->loaded, &worker->error);
        worker->failed = !bytes;
        if (worker->failed)
            return;
        Rows rows = rows_at(sorted->layout, bytes);
        sum_chunk(job, worker, &rows, sorted->fold_of[chunk]);
    }
}

static bool merge_sums(void *context, void *state, Error *error)
{
    (void)context;
    Worker *worker = state;
    if (worker->failed) {
        *error = worker->error;
        return false;
    }
    for (size_t i = 0; i < worker->share_count; i++) {
        Share *share = &worker->shares[i];
        path_sums_move(&share->fit->fitted, &share->fitted, share->fit->problem);
        path_sums_move(&share->fit->held_out, &share->held_out, share->fit->problem);
    }
    return true;
}

static void worker_init(Worker *worker, PathFit *fits, size_t count)
{
    size_t equations = 0;
    for (size_t i = 0; i < count; i++) {
        if (fits[i].state != PATH_NEEDS_SUMS)
            continue;
        Share share = {.fit = &fits[i], .fold = i};
        path_sums_init(&share.fitted, fits[i].problem);
        path_sums_init(&share.held_out, fits[i].problem);
        APPEND(worker->shares, worker->share_count, share);
        equations += fits[i].problem->equations;
    }
    worker->b = NEW(const double *, equations);
    worker->residuals = NEW(const double *, equations);
    worker->etas = NEW(double *, equations);
    worker->gradients = NEW(DoubleDouble *, equations);
}

static void worker_free(Worker *worker)
{
    for (size_t i = 0; i < worker->share_count; i++) {
        path_sums_free(&worker->shares[i].fitted);
        path_sums_free(&worker->shares[i].held_out);
        buffer_free(&worker->shares[i].link.memory);
    }
    free(worker->shares);
    free(worker->b);
    free(worker->residuals);
    free(worker->etas);
    free(worker->gradients);
    buffer_free(&worker->loaded);
    buffer_free(&worker->weights);
}

bool path_pass(const SortedRows *sorted, PathFit *fits, size_t count, Error *error)
{
    PassJob job = {.sorted = sorted};
    for (size_t i = 0; i < count; i++)
        if (fits[i].exact)
            job.exact = true;
    size_t threads = smaller(parallel_threads(), sorted->spool.count);
    Worker *workers = NEW(Worker, threads);
    for (size_t i = 0; i < threads; i++)
        worker_init(&workers[i], fits, count);
    Loop loop = {&job, workers, sizeof(Worker), threads, take_chunks, sum_chunks, merge_sums};
    bool ok = parallel_run(&loop, error);
    for (size_t i = 0; i < threads; i++)
        worker_free(&workers[i]);
    free(workers);
    return ok;
}
