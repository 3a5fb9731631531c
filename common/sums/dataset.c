#include "sums/dataset.h"

#include "base/memory.h"
#include "base/parallel.h"

typedef struct {
    const Dataset *dataset;
    Visitor *visitor;
    size_t next, thinning;
} Traversal;

static size_t run_length_of(const Traversal *traversal)
{
    return larger(traversal->visitor->run_length, 1);
}

static bool take_chunk(void *context, void *state)
{
    Traversal *traversal = context;
    Visit *visit = state;
    visit->chunk = traversal->next;
    traversal->next += run_length_of(traversal) * traversal->thinning;
    return visit->chunk < traversal->dataset->spool->count;
}

void dataset_weigh_classes(const Dataset *dataset, Rows *rows, Buffer *memory)
{
    const double *by_class = dataset->class_weight;
    double *weight = scratch_aligned(memory, 2 * rows->stride * sizeof *weight);
    if (dataset->layout->has_trials) {
        // A row holds both classes, so its share of successes changes too.
        double *share = weight + rows->stride;
        for (size_t row = 0; row < rows->stride; row++) {
            double successes = by_class[1] * rows->target[row];
            double both = successes + by_class[0] * (1 - rows->target[row]);
            weight[row] = rows->weight[row] * both;
            share[row] = successes / both;
        }
        rows->target = share;
    } else {
        for (size_t row = 0; row < rows->stride; row++)
            weight[row] = rows->weight[row] * by_class[(int)rows->target[row]];
    }
    rows->weight = weight;
}

double *level_weights_of_one(const RowLayout *layout)
{
    double *weights = NEW(double, layout->columns);
    for (size_t j = 0; j < layout->columns; j++)
        weights[j] = 1;
    return weights;
}

static void weigh_levels(const Dataset *dataset, Visit *visit)
{
    const RowLayout *layout = dataset->layout;
    Rows *rows = &visit->rows;
    double *factor = scratch_aligned(&visit->level_memory[0],
                                     rows->stride * (sizeof(double) + sizeof(uint32_t)));
    uint32_t *listed = (uint32_t *)(factor + rows->stride);
    memcpy(factor, rows_column(rows, BIAS_COLUMN), rows->stride * sizeof *factor);
    for (size_t category = 0; category < layout->categories; category++) {
        const uint32_t *column = layout->factors[category].column;
        const int32_t *codes = rows_codes(rows, category);
        for (size_t row = 0; row < rows->count; row++)
            factor[row] *= dataset->level_weight[column[codes[row]]];
    }

    size_t count = 0;
    bool are_ones = true;
    for (size_t row = 0; row < rows->count; row++) {
        double own = factor[row];
        are_ones &= own == 0 || own == 1;
        listed[count] = (uint32_t)row;
        factor[count] = own;
        count += own > 0;
    }
    if (count < rows->count)
        *rows = rows_select(layout, rows, listed, count, &visit->level_memory[1]);
    if (are_ones)
        return; // rows without weights are quicker to sum
    for (size_t row = 0; row < rows->stride; row++)
        factor[row] *= rows->weight[row];
    rows->weight = factor;
}

bool dataset_load_chunk(const Dataset *dataset, Visit *visit)
{
    void *bytes = spool_get(dataset->spool, visit->chunk, &visit->loaded, &visit->error);
    visit->failed = !bytes;
    if (visit->failed)
        return false;
    visit->rows = rows_unpack(dataset->layout, bytes, &visit->unpacked);
    if (dataset->filter.apply)
        dataset->filter.apply(dataset->filter.context, visit);
    if (visit->failed)
        return false;
    if (dataset->level_weight)
        weigh_levels(dataset, visit);
    if (dataset->class_weight)
        dataset_weigh_classes(dataset, &visit->rows, &visit->reweighted);
    if (dataset->transform.apply)
        dataset->transform.apply(dataset->transform.context, visit);
    return true;
}

static void work_on_chunk(const Traversal *traversal, Visit *visit)
{
    if (!dataset_load_chunk(traversal->dataset, visit))
        return;
    if (visit->rows.count || traversal->visitor->sees_empty) {
        if (traversal->visitor->work)
            traversal->visitor->work(traversal->visitor->context, visit);
        visit->worked++;
    }
}

static void work_on_run(void *context, void *state)
{
    const Traversal *traversal = context;
    Visit *visit = state;
    visit->worked = 0;
    work_on_chunk(traversal, visit);
    for (size_t done = 1; done < run_length_of(traversal); done++) {
        if (visit->failed || visit->chunk + traversal->thinning >= traversal->dataset->spool->count)
            break;
        visit->chunk += traversal->thinning;
        work_on_chunk(traversal, visit);
    }
}

static bool merge_chunk(void *context, void *state, Error *error)
{
    const Visitor *visitor = ((Traversal *)context)->visitor;
    const Visit *visit = state;
    if (visit->failed) {
        *error = visit->error;
        return false;
    }
    return !visit->worked || visitor->merge(visitor->context, state, error);
}

bool dataset_visit(const Dataset *dataset, size_t thinning, Visitor *visitor, Error *error)
{
    if (!visitor->states) {
        visitor->threads = smaller(parallel_threads(), larger(dataset->spool->count, 1));
        visitor->states = memory_zeroed(visitor->threads, visitor->state_size);
    }
    Traversal traversal = {dataset, visitor, thinning / 2, thinning};
    Loop loop = {&traversal, visitor->states, visitor->state_size, visitor->threads,
                 take_chunk, work_on_run,     merge_chunk};
    return parallel_run(&loop, error);
}

void visit_free(Visit *visit)
{
    buffer_free(&visit->loaded);
    buffer_free(&visit->unpacked);
    buffer_free(&visit->reweighted);
    for (size_t k = 0; k < COUNT_OF(visit->filter_memory); k++)
        buffer_free(&visit->filter_memory[k]);
    for (size_t k = 0; k < COUNT_OF(visit->level_memory); k++)
        buffer_free(&visit->level_memory[k]);
    buffer_free(&visit->transformed);
    buffer_free(&visit->scratch);
}

void visitor_free(Visitor *visitor)
{
    for (size_t i = 0; i < visitor->threads; i++) {
        Visit *visit = (Visit *)((char *)visitor->states + i * visitor->state_size);
        if (visitor->release)
            visitor->release(visit);
        visit_free(visit);
    }
    free(visitor->states);
    visitor->states = NULL;
    visitor->threads = 0;
}

typedef struct {
    OneChunk *chunk; // NULL while the rows are only counted
    const RowLayout *layout;
    size_t filled;
} Gathering;

static bool gather_chunk(void *context, void *state, Error *error)
{
    (void)error;
    Gathering *gathering = context;
    const Rows *rows = &((const Visit *)state)->rows;
    if (gathering->chunk)
        rows_copy_into(gathering->layout, rows, &gathering->chunk->rows, gathering->filled);
    gathering->filled += rows->count;
    return true;
}

void one_chunk_make(OneChunk *chunk, const RowLayout *layout, size_t rows)
{
    *chunk = (OneChunk){.spool = {.chunks = &chunk->stored, .count = 1}};
    chunk->rows = rows_make(layout, rows, &chunk->memory);
    chunk->stored = (SpoolChunk){(char *)chunk->rows.bytes.bytes, .size = chunk->rows.bytes.length};
}

bool one_chunk_gather(OneChunk *chunk, const Dataset *dataset, Error *error)
{
    Dataset unweighted = *dataset;
    unweighted.class_weight = NULL;
    Gathering gathering = {NULL, dataset->layout};
    Visitor visitor = {&gathering, sizeof(Visit), .merge = gather_chunk};
    bool ok = dataset_visit(&unweighted, 1, &visitor, error);
    one_chunk_make(chunk, dataset->layout, gathering.filled);
    gathering = (Gathering){chunk, dataset->layout};
    ok = ok && dataset_visit(&unweighted, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}
