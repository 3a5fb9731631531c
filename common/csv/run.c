#include "csv/run.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "csv/cut.h"

// One thread's.
typedef struct {
    Block block;
    size_t consumed; // bytes of input, up to the end of the block
    bool unreadable; // the block's fault is the file's, and has no line
    void *job_state;
} BlockReader;

// One thread may be taking a block while another merges one, so each step keeps to its own part.
typedef struct {
    const RunInput *input;
    const BlockJob *job;
    size_t total_size;
    struct {
        Cutter cutter;
        const TableFile *file;
        size_t files_opened;
    } taking;
    struct {
        const TableFile *file;
        size_t line;    // in that file, of the next block
        size_t repeats; // of that file's header
        size_t rows_read, rows_skipped, *rows_kept;
        Error first_skipped;
        void **watch_states; // NULL for a watch that is off
    } merging;
} Run;

static bool open_next_file(Run *run, Error *error)
{
    run->taking.cutter.after_return = false;
    run->taking.files_opened++;
    return run->input->open_next(run->input->owner, &run->taking.file, error);
}

static bool take_block(void *context, void *state)
{
    Run *run = context;
    BlockReader *reader = state;
    Block *block = &reader->block;
    Cutter *cutter = &run->taking.cutter;
    if (cutter->stopped)
        return false;
    bool readable = true;
    if (source_at_end(cutter->source)) {
        if (run->taking.files_opened == run->input->paths.count)
            return false;
        readable = open_next_file(run, &block->fault.error);
    }
    block->file = run->taking.file;
    if (readable)
        readable = cut_block(cutter, block, &block->fault.error);
    else
        cut_nothing(block);
    if (!readable)
        cutter->stopped = true;
    reader->unreadable = !readable;
    reader->consumed = cutter->source->consumed;
    return true;
}

static void work_on_block(void *context, void *state)
{
    const BlockJob *job = ((Run *)context)->job;
    BlockReader *reader = state;
    Block *block = &reader->block;
    cut_before_failure(block);
    block_split(block);
    if (block->rows)
        job->work(job->context, reader->job_state, block);
}

static void start_watches(Run *run)
{
    RowWatches watches = run->input->watches;
    run->merging.watch_states = NEW(void *, watches.count);
    for (size_t i = 0; i < watches.count; i++)
        if (!context_trusts(run->input->context, watches.items[i]->guard))
            run->merging.watch_states[i] = memory_zeroed(1, watches.items[i]->state_size);
}

static bool show_to_watches(Run *run, const Block *block, Error *error)
{
    RowWatches watches = run->input->watches;
    for (size_t i = 0; i < watches.count; i++) {
        void *state = run->merging.watch_states[i];
        if (state && !watches.items[i]->see_block(state, block, error))
            return false;
    }
    return true;
}

static void free_watches(Run *run)
{
    for (size_t i = 0; i < run->input->watches.count; i++)
        free(run->merging.watch_states[i]);
    free(run->merging.watch_states);
}

static bool finish_file(Run *run, Error *error)
{
    size_t repeats = run->merging.repeats;
    if (repeats)
        context_note(run->input->context, "%s: skipped %zu line%s that repeat the header",
                     run->merging.file->dialect.name, repeats, plural(repeats));
    run->merging.repeats = 0;
    RowWatches watches = run->input->watches;
    for (size_t i = 0; i < watches.count; i++) {
        void *state = run->merging.watch_states[i];
        if (state && !watches.items[i]->end_file(state, error))
            return false;
    }
    return true;
}

static void start_file(Run *run, const TableFile *file)
{
    run->merging.file = file;
    run->merging.line = file->dialect.first_line;
}

static void place_fault(const Block *block, const Fault *fault, Error *error)
{
    *error = fault->error;
    error_prefix(error, "%s:%zu: ", block->file->dialect.name, block_line_at(block, fault->offset));
}

static void count_rows(Run *run, const BlockReader *reader)
{
    const Block *block = &reader->block;
    if (block->skipped && !run->merging.rows_skipped)
        place_fault(block, &block->first_skipped, &run->merging.first_skipped);
    run->merging.rows_skipped += block->skipped;
    run->merging.repeats += block->repeats;
    run->merging.rows_read += block->rows;
    *run->merging.rows_kept += block->rows - block->dropped;
    const Context *context = run->input->context;
    if (context->show_reading)
        context->show_reading(reader->consumed, run->total_size, run->merging.rows_read);
}

static bool merge_in_order(Run *run, BlockReader *reader, Error *error)
{
    Block *block = &reader->block;
    if (block->file != run->merging.file) {
        if (!finish_file(run, error))
            return false;
        start_file(run, block->file);
    }
    if (reader->unreadable) {
        *error = block->fault.error;
        return false;
    }
    block->first_line = run->merging.line;
    run->merging.line += block->lines;
    // The rows above a fault are merged too, since one of them may hold an earlier fault.
    if (block->rows && !run->job->merge(run->job->context, reader->job_state, block, error))
        return false;
    if (block->fault.found) {
        place_fault(block, &block->fault, error);
        return false;
    }
    if (block->rows && !show_to_watches(run, block, error))
        return false;
    count_rows(run, reader);
    return true;
}

static bool merge_block(void *context, void *state, Error *error)
{
    Run *run = context;
    if (merge_in_order(run, state, error))
        return true;
    run->input->source->cancelled = true; // another thread may be waiting on a live stream
    return false;
}

static bool run_on_threads(Run *run, size_t threads, Error *error)
{
    BlockReader *readers = NEW(BlockReader, threads);
    for (size_t i = 0; i < threads; i++)
        readers[i].job_state = memory_zeroed(1, run->job->state_size);
    Loop loop = {run, readers, sizeof *readers, threads, take_block, work_on_block, merge_block};
    bool ok = parallel_run(&loop, error) && finish_file(run, error);
    for (size_t i = 0; i < threads; i++) {
        run->job->release(readers[i].job_state);
        free(readers[i].job_state);
        block_free(&readers[i].block);
    }
    free(readers);
    return ok;
}

static void note_skipped_rows(const Run *run)
{
    size_t count = run->merging.rows_skipped;
    const char *first = run->merging.first_skipped.message;
    if (count)
        context_note(run->input->context, "skipped %zu bad row%s; the first was %.*s", count,
                     plural(count), (int)strcspn(first, "\n"), first);
}

bool run_blocks(const RunInput *input, const BlockJob *job, size_t *rows_kept, Error *error)
{
    const TableFile *first = input->first_file;
    Run run = {.input = input,
               .job = job,
               .total_size = source_total_size(input->paths.items, input->paths.count)};
    run.taking.cutter = cutter_for(input->source, first->dialect.width, first->options);
    run.taking.file = first;
    run.taking.files_opened = 1;
    run.merging.rows_kept = rows_kept;
    start_file(&run, first);
    start_watches(&run);
    if (first->options->live)
        input->source->on_waiting = input->context->wait_for_input;

    // An input that ended within its first lines is not worth starting threads for.
    bool small = input->source->ended && input->paths.count == 1;
    bool ok = run_on_threads(&run, small ? 1 : parallel_threads(), error);
    free_watches(&run);
    if (input->context->end_reading)
        input->context->end_reading();
    if (ok)
        note_skipped_rows(&run);
    return ok;
}
