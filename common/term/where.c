#include "term/where.h"

#include "base/memory.h"
#include "term/frame.h"

bool where_parse(const Program *program, Term **filter, Error *error)
{
    Strings conditions = program->table->options.where;
    *filter = NULL;
    for (size_t i = 0; i < conditions.count; i++) {
        Term *term = program_parse(program, text_of(conditions.items[i]), error);
        if (!term)
            return false;
        *filter = *filter ? term_operation(TERM_AND, *filter, term) : term;
    }
    return true;
}

bool program_add_where(Program *program, Error *error)
{
    Term *filter;
    bool ok = where_parse(program, &filter, error) &&
              (!filter || program_add_filter(program, filter, error));
    term_free(filter);
    return ok;
}

// A job with a filter in front of it.
typedef struct {
    Program program;
    const BlockJob *job;
} FilteredJob;

typedef struct {
    Frame frame;
    const BlockJob *job; // NULL until this thread has had a block
    void *job_state;
} FilterWorker;

static void filter_block(void *context, void *state, Block *block)
{
    const FilteredJob *filtered = context;
    const BlockJob *job = filtered->job;
    FilterWorker *worker = state;
    if (!worker->job) {
        worker->job = job;
        worker->job_state = memory_zeroed(1, job->state_size);
    }
    frame_run(&worker->frame, &filtered->program, block);
    if (block->rows)
        job->work(job->context, worker->job_state, block);
}

static bool merge_block(void *context, void *state, Block *block, Error *error)
{
    FilteredJob *filtered = context;
    FilterWorker *worker = state;
    frame_merge(&worker->frame, &filtered->program, block);
    return filtered->job->merge(filtered->job->context, worker->job_state, block, error);
}

static void release_worker(void *state)
{
    FilterWorker *worker = state;
    frame_free(&worker->frame);
    if (worker->job)
        worker->job->release(worker->job_state);
    free(worker->job_state);
}

static bool excuse(void *context, Guard guard, const Error *refusal)
{
    const BlockJob *job = ((const FilteredJob *)context)->job;
    return job->excuse && job->excuse(job->context, guard, refusal);
}

bool table_run_where(Table *table, const BlockJob *job, Error *error)
{
    if (!table->options.where.count)
        return table_run(table, job, error);
    FilteredJob filtered = {.job = job};
    program_init(&filtered.program, table);
    BlockJob outer = {&filtered,   sizeof(FilterWorker), filter_block,
                      merge_block, release_worker,       excuse};
    bool ok = program_add_where(&filtered.program, error) && table_run(table, &outer, error) &&
              program_finish(&filtered.program, error);
    program_free(&filtered.program);
    return ok;
}
