// The sums of stored rows.
#include "base/memory.h"
#include "sums/dataset.h"
#include "sums/shifted.h"

typedef struct {
    const RowLayout *layout;
    Sums *total;
    bool in_batches;
    ShiftedRows batch;
    size_t rows_left;
    Triangle products; // of the batches
    bool has_failed;
} SumsJob;

typedef struct {
    Visit visit;
    Sums part;
} SumsWorker;

size_t rows_worth_summing_together(const RowLayout *layout)
{
    enum { ROWS_TO_A_COLUMN = 4 };
    // With fewer columns, a chunk has rows enough.
    bool pays = layout->dense >= LARGE_SQUARE && !layout->factor_count && !layout->is_wide;
    return pays ? ROWS_TO_A_COLUMN * layout->dense : 0;
}

static void begin_sums(void *context, void *state)
{
    const SumsJob *job = context;
    SumsWorker *worker = state;
    if (job->in_batches)
        sums_begin_without_products(&worker->part, job->layout, &worker->visit.rows);
    else
        sums_begin(&worker->part, job->layout, &worker->visit.rows, &worker->visit.scratch);
}

static void release_worker(void *state)
{
    sums_free(&((SumsWorker *)state)->part);
}

// A batch that proves ill conditioned leaves the products to be summed again, exactly.
static void sum_batch(SumsJob *job)
{
    if (job->batch.rows && !shifted_rows_sum(&job->batch, job->layout, &job->products))
        job->has_failed = true;
}

static bool finish_sums(void *context, void *state, Error *error)
{
    (void)error;
    SumsJob *job = context;
    SumsWorker *worker = state;
    const Rows *rows = &worker->visit.rows;
    sums_finish(job->total, &worker->part, job->layout, rows, &worker->visit.scratch);
    if (!job->in_batches || job->has_failed)
        return true;
    shifted_rows_add(&job->batch, job->layout, rows);
    job->rows_left -= smaller(job->rows_left, rows->count);
    size_t enough = rows_worth_summing_together(job->layout);
    if (job->batch.rows >= enough && job->rows_left >= enough / 2)
        sum_batch(job);
    return true;
}

static bool count_rows(void *context, void *state, Error *error)
{
    (void)error;
    ((SumsJob *)context)->rows_left += ((const Visit *)state)->rows.count;
    return true;
}

static void sum_products(void *context, void *state)
{
    SumsWorker *worker = state;
    sums_begin(&worker->part, ((const SumsJob *)context)->layout, &worker->visit.rows,
               &worker->visit.scratch);
}

static bool add_products(void *context, void *state, Error *error)
{
    (void)error;
    triangle_add(&((SumsJob *)context)->products, sums_gram(&((SumsWorker *)state)->part));
    return true;
}

static bool visit(const Dataset *dataset, SumsJob *job, void (*work)(void *, void *),
                  bool (*merge)(void *, void *, Error *), Error *error)
{
    Visitor visitor = {job, sizeof(SumsWorker), work, merge, release_worker};
    bool ok = dataset_visit(dataset, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}

bool dataset_sums(const Dataset *dataset, Sums *sums, Error *error)
{
    Buffer tiles = {0};
    SumsJob job = {dataset->layout, sums, .batch = {&tiles}};
    if (rows_worth_summing_together(job.layout) && !visit(dataset, &job, NULL, count_rows, error))
        return false;
    job.in_batches = shifted_rows_may_do(job.layout, job.rows_left);
    bool ok = visit(dataset, &job, begin_sums, finish_sums, error);
    sum_batch(&job);
    buffer_free(&tiles);
    if (ok && job.has_failed) {
        triangle_clear(&job.products, job.layout->dense);
        ok = visit(dataset, &job, sum_products, add_products, error);
    }
    sums_add_dense_products(sums, &job.products);
    return ok;
}
