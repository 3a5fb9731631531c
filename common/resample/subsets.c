// A counting sort, of as many subsets at a time as fit in memory. One that does not fit alone is
// picked out of the stored rows at each pass.
#include "resample/subsets.h"

#include "base/memory.h"
#include "base/parallel.h"

enum { CHUNK_ROWS = 4096, ROWS_TO_A_TURN = 8192, SUBSETS_TO_A_TURN = 64 };

typedef struct {
    const SubsetJob *job;
    size_t record_size;
    size_t *rows; // by code

    // Of the batch that is in hand.
    size_t next, end; // places in the job's order
    char *records;
    char **cursor; // by code: where its next record goes; or NULL
} Sorter;

static const int32_t *codes_of(const Rows *rows)
{
    return rows->subset ? rows->subset : rows->group;
}

static bool count_rows(void *context, void *state, Error *error)
{
    (void)error;
    const Sorter *sorter = context;
    const Rows *rows = &((const Visit *)state)->rows;
    for (size_t row = 0; row < rows->count; row++)
        sorter->rows[codes_of(rows)[row]]++;
    return true;
}

static bool scatter_rows(void *context, void *state, Error *error)
{
    (void)error;
    const Sorter *sorter = context;
    Visit *visit = state;
    const int32_t *codes = codes_of(&visit->rows);
    char **places = scratch_aligned(&visit->scratch, visit->rows.count * sizeof *places);
    for (size_t row = 0; row < visit->rows.count; row++) {
        places[row] = sorter->cursor[codes[row]];
        if (places[row])
            sorter->cursor[codes[row]] += sorter->record_size;
    }
    rows_write_records(sorter->job->dataset->layout, &visit->rows, places);
    return true;
}

static bool visit_in_order(Sorter *sorter, bool (*merge)(void *, void *, Error *), Error *error)
{
    Visitor visitor = {sorter, sizeof(Visit), .merge = merge};
    bool ok = dataset_visit(sorter->job->dataset, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}

typedef struct {
    size_t first, end;
    void *state;    // the job's
    Buffer *memory; // for each chunk
    SpoolChunk *chunks;
    size_t chunk_room;
} Worker;

static bool take_subsets(void *context, void *state)
{
    Sorter *sorter = context;
    Worker *worker = state;
    worker->first = sorter->next;
    for (size_t rows = 0; sorter->next < sorter->end && rows < ROWS_TO_A_TURN &&
                          sorter->next - worker->first < SUBSETS_TO_A_TURN;)
        rows += sorter->rows[sorter->job->order[sorter->next++]];
    worker->end = sorter->next;
    return worker->end > worker->first;
}

static void work_on_records(const Sorter *sorter, Worker *worker, size_t code)
{
    const RowLayout *layout = sorter->job->dataset->layout;
    size_t count = sorter->rows[code];
    const char *records = sorter->cursor[code] - count * sorter->record_size;
    Spool spool = {0};
    for (size_t first = 0; first < count; first += CHUNK_ROWS, spool.count++) {
        if (spool.count == worker->chunk_room) {
            APPEND(worker->memory, worker->chunk_room, (Buffer){0});
            RESIZE(worker->chunks, worker->chunk_room);
        }
        Rows rows =
            rows_of_records(layout, records + first * sorter->record_size,
                            smaller(CHUNK_ROWS, count - first), &worker->memory[spool.count]);
        worker->chunks[spool.count] =
            (SpoolChunk){(char *)rows.bytes.bytes, .size = rows.bytes.length};
    }
    spool.chunks = worker->chunks;
    sorter->job->work(sorter->job->context, worker->state, code, &(Dataset){layout, &spool});
}

typedef struct {
    const RowLayout *layout;
    int32_t code;
} Pick;

static void pick_rows(const void *context, Visit *visit)
{
    const Pick *pick = context;
    uint32_t *listed = scratch_aligned(&visit->scratch, visit->rows.stride * sizeof *listed);
    size_t count = 0;
    for (size_t row = 0; row < visit->rows.count; row++)
        if (codes_of(&visit->rows)[row] == pick->code)
            listed[count++] = (uint32_t)row;
    visit->rows = rows_select(pick->layout, &visit->rows, listed, count, &visit->filter_memory[0]);
}

static void work_on_subsets(void *context, void *state)
{
    const Sorter *sorter = context;
    const SubsetJob *job = sorter->job;
    Worker *worker = state;
    for (size_t place = worker->first; place < worker->end; place++) {
        size_t code = job->order[place];
        if (!sorter->rows[code])
            continue;
        if (sorter->records) {
            work_on_records(sorter, worker, code);
            continue;
        }
        Dataset picked = *job->dataset;
        Pick pick = {picked.layout, (int32_t)code};
        picked.filter = (RowFilter){pick_rows, &pick};
        job->work(job->context, worker->state, code, &picked);
    }
}

static bool merge_subsets(void *context, void *state, Error *error)
{
    const SubsetJob *job = ((const Sorter *)context)->job;
    return job->merge(job->context, ((Worker *)state)->state, error);
}

// The records may take half of the memory, since a subset is copied again to be worked on.
static bool sort_next_batch(Sorter *sorter, Error *error)
{
    const SubsetJob *job = sorter->job;
    size_t bytes = 0;
    for (; sorter->end < job->count; sorter->end++) {
        size_t own = sorter->rows[job->order[sorter->end]] * sorter->record_size;
        if (bytes + own > job->memory / 2)
            break;
        bytes += own;
    }
    if (sorter->end == sorter->next) {
        sorter->end++;
        return true;
    }
    char *next = sorter->records = NEW(char, bytes);
    memset(sorter->cursor, 0, job->count * sizeof *sorter->cursor);
    for (size_t place = sorter->next; place < sorter->end; place++) {
        sorter->cursor[job->order[place]] = next;
        next += sorter->rows[job->order[place]] * sorter->record_size;
    }
    return visit_in_order(sorter, scatter_rows, error);
}

bool subsets_visit(const SubsetJob *job, Error *error)
{
    Sorter sorter = {job, rows_record_size(job->dataset->layout), NEW(size_t, job->count),
                     .cursor = NEW(char *, job->count)};
    size_t threads = smaller(parallel_threads(), larger(job->count, 1));
    Worker *workers = NEW(Worker, threads);
    for (size_t i = 0; i < threads; i++)
        workers[i].state = memory_zeroed(1, job->state_size);
    Loop loop = {&sorter,      workers,         sizeof *workers, threads,
                 take_subsets, work_on_subsets, merge_subsets};

    bool ok = visit_in_order(&sorter, count_rows, error);
    while (ok && sorter.end < job->count) {
        ok = sort_next_batch(&sorter, error) && parallel_run(&loop, error);
        free(sorter.records);
        sorter.records = NULL;
    }

    for (Worker *worker = workers; worker < workers + threads; worker++) {
        job->release(worker->state);
        free(worker->state);
        for (size_t i = 0; i < worker->chunk_room; i++)
            buffer_free(&worker->memory[i]);
        free(worker->memory);
        free(worker->chunks);
    }
    free(workers);
    free(sorter.rows);
    free(sorter.cursor);
    return ok;
}
