#include "fit/dataset.h"

#include "base/memory.h"
#include "base/parallel.h"

typedef struct {
    const Dataset *dataset;
    Visitor *visitor;
    size_t next, thinning;
} Tour;

static bool take_chunk(void *context, void *state)
{
    Tour *tour = context;
    Visit *visit = state;
    visit->chunk = tour->next;
    tour->next += tour->thinning;
    return visit->chunk < tour->dataset->spool->count;
}

static void leave_out_fold(const Dataset *dataset, Visit *visit)
{
    uint32_t *listed = scratch_aligned(&visit->listed, visit->rows.count * sizeof *listed);
    folds_of_rows(dataset->folds, &visit->rows, listed);
    size_t count = 0;
    for (uint32_t row = 0; row < visit->rows.count; row++) {
        bool kept = listed[row] != dataset->held_out;
        listed[count] = row;
        count += kept;
    }
    if (count < visit->rows.count)
        visit->rows = rows_select(dataset->shape, &visit->rows, listed, count, &visit->selected);
}

static void weigh_classes(const Dataset *dataset, Visit *visit)
{
    Rows *rows = &visit->rows;
    double *weight = scratch_aligned(&visit->weights, rows->stride * sizeof *weight);
    for (size_t row = 0; row < rows->stride; row++)
        weight[row] = rows->weight[row] * dataset->class_weight[(int)rows->target[row]];
    rows->weight = weight;
}

static void work_on_chunk(void *context, void *state)
{
    const Tour *tour = context;
    const Dataset *dataset = tour->dataset;
    Visit *visit = state;
    void *bytes = spool_get(dataset->spool, visit->chunk, &visit->loaded, &visit->error);
    visit->failed = !bytes;
    if (visit->failed)
        return;
    visit->rows = rows_at(dataset->shape, bytes);
    if (dataset->folds)
        leave_out_fold(dataset, visit);
    if (dataset->class_weight)
        weigh_classes(dataset, visit);
    if (visit->rows.count || tour->visitor->sees_empty)
        tour->visitor->work(tour->visitor->context, state);
}

static bool merge_chunk(void *context, void *state, Error *error)
{
    const Visitor *visitor = ((Tour *)context)->visitor;
    const Visit *visit = state;
    if (visit->failed)
        *error = visit->error;
    return !visit->failed && (!(visit->rows.count || visitor->sees_empty) ||
                              visitor->merge(visitor->context, state, error));
}

bool dataset_visit(const Dataset *dataset, size_t thinning, Visitor *visitor, Error *error)
{
    if (!visitor->states) {
        visitor->threads = smaller(parallel_threads(), larger(dataset->spool->count, 1));
        visitor->states = memory_zeroed(visitor->threads, visitor->state_size);
    }
    Tour tour = {dataset, visitor, thinning / 2, thinning};
    Loop loop = {&tour,      visitor->states, visitor->state_size, visitor->threads,
                 take_chunk, work_on_chunk,   merge_chunk};
    return parallel_run(&loop, error);
}

void visitor_free(Visitor *visitor)
{
    for (size_t i = 0; i < visitor->threads; i++) {
        Visit *visit = (Visit *)((char *)visitor->states + i * visitor->state_size);
        if (visitor->release)
            visitor->release(visit);
        buffer_free(&visit->loaded);
        buffer_free(&visit->selected);
        buffer_free(&visit->weights);
        buffer_free(&visit->listed);
        buffer_free(&visit->scratch);
    }
    free(visitor->states);
    visitor->states = NULL;
    visitor->threads = 0;
}

typedef struct {
    const Shape *shape;
    Sums *total;
} Summing;

typedef struct {
    Visit visit;
    Sums part;
} Summer;

static void begin_sums(void *context, void *state)
{
    Summer *summer = state;
    sums_begin(&summer->part, ((Summing *)context)->shape, &summer->visit.rows,
               &summer->visit.scratch);
}

static bool finish_sums(void *context, void *state, Error *error)
{
    (void)error;
    Summing *summing = context;
    Summer *summer = state;
    sums_finish(summing->total, &summer->part, summing->shape, &summer->visit.rows,
                &summer->visit.scratch);
    return true;
}

static void release_summer(void *state)
{
    sums_free(&((Summer *)state)->part);
}

bool dataset_sums(const Dataset *dataset, Sums *sums, Error *error)
{
    Summing summing = {dataset->shape, sums};
    Visitor visitor = {&summing, sizeof(Summer), begin_sums, finish_sums, release_summer};
    bool ok = dataset_visit(dataset, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}
