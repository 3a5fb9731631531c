#include "csv/run.h"

#include <stdatomic.h>

#include "base/file_notes.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "csv/cut.h"

// One thread's. With a stage, a turn brings a fresh block to the stage and another to the job.
typedef struct {
    Block own;    // the only one, where there is no stage
    Block *fresh; // or NULL
    Block *ready; // for the job; or NULL
    bool is_announced;
    void *job_state, *stage_state;
} BlockReader;

// One thread may be taking a block while another merges one, so each step keeps to its own part.
typedef struct {
    const RunInput *input;
    const BlockJob *job;
    size_t total_size;
    StageQueue queue;
    atomic_bool has_seen_enough;
    struct {
        Cutter cutter;
        const TableFile *file;
        size_t files_opened, blocks_taken;
        bool has_ended, has_paused;
    } taking;
    struct {
        const TableFile *file;
        size_t line;    // in that file, of the next block
        size_t repeats; // of that file's header
        size_t rows_read, rows_skipped, *rows_kept;
        Error first_skipped;
        FileNotes notes;
        void **watch_states; // NULL for a watch that is off
    } merging;
} Run;

static bool open_next_file(Run *run, Error *error)
{
    run->taking.cutter.after_return = false;
    run->taking.files_opened++;
    return run->input->open_next(run->input->owner, &run->taking.file, error);
}

// Whether the block of that number has been recorded, or none is left.
static bool is_playing(const Run *run, size_t number)
{
    const Recording *recording = run->input->recording;
    return recording && (recording->is_complete || number < recording->count);
}

static bool has_more_blocks(const Run *run)
{
    if (run->taking.cutter.stopped || run->has_seen_enough)
        return false;
    if (is_playing(run, run->taking.blocks_taken))
        return run->taking.blocks_taken < run->input->recording->count;
    return !source_at_end(run->input->source) || run->taking.files_opened < run->input->paths.count;
}

static bool read_block(Run *run, Block *block, Error *error)
{
    Recording *recording = run->input->recording;
    if (is_playing(run, block->number))
        return recording_play(recording, block->number, block, error);
    bool is_open = !source_at_end(run->input->source) || open_next_file(run, error);
    block->file = run->taking.file;
    if (!is_open) {
        cut_nothing(block);
        return false;
    }
    return cut_block(&run->taking.cutter, block, error) &&
           (!run->input->is_rehearsal || recording_add(recording, block, error));
}

static void resume_after_recording(Run *run)
{
    const Recording *recording = run->input->recording;
    if (!recording || !recording->count)
        return;
    run->taking.file = recording->files[recording->count - 1];
    run->taking.files_opened = recording->files_opened;
    run->taking.cutter.after_return = recording->after_return;
}

static void end_recording(const Run *run)
{
    Recording *recording = run->input->recording;
    recording->is_complete = recording->is_complete || !run->has_seen_enough;
    recording->files_opened = run->taking.files_opened;
    recording->after_return = run->taking.cutter.after_return;
}

static void fill_block(Run *run, Block *block)
{
    block->number = run->taking.blocks_taken++;
    block->unreadable = !read_block(run, block, &block->fault.error);
    block->consumed = run->input->source->consumed;
    if (block->unreadable) {
        block->fault.found = true;
        block->size = 0;
        run->taking.cutter.stopped = true;
    }
}

static bool take_block(void *context, void *state)
{
    BlockReader *reader = state;
    if (!has_more_blocks(context))
        return false;
    reader->fresh = reader->ready = &reader->own;
    fill_block(context, reader->fresh);
    return true;
}

// Rows that are ready must not wait while a live stream does.
static bool must_wait_for_input(const Run *run)
{
    return !is_playing(run, run->taking.blocks_taken) && run->input->first_file->options->live &&
           source_is_idle(run->input->source, 0);
}

// A stage may hold rows back to learn from later ones, and is told once if those are slow to come.
static void fill_block_or_pause(Run *run, Block *block, bool is_idle)
{
    block->is_pause = is_idle && !run->taking.has_paused && stage_queue_holds_blocks(&run->queue) &&
                      source_is_idle(run->input->source, LIVE_PATIENCE);
    run->taking.has_paused = block->is_pause;
    if (!block->is_pause) {
        fill_block(run, block);
        return;
    }
    cut_nothing(block);
    block->file = run->taking.file;
    block->unreadable = false;
    block->consumed = run->input->source->consumed;
}

static bool take_for_stage(void *context, void *state)
{
    Run *run = context;
    BlockReader *reader = state;
    bool has_no_input = run->taking.has_ended || must_wait_for_input(run);
    reader->ready = stage_queue_take_ready(&run->queue, has_no_input);
    reader->fresh = NULL;
    reader->is_announced = false;
    if (run->taking.has_ended || (has_no_input && reader->ready))
        return reader->ready != NULL;

    reader->is_announced = true;
    stage_queue_announce(&run->queue);
    run->taking.has_ended = !has_more_blocks(run);
    if (!run->taking.has_ended) {
        reader->fresh = stage_queue_spare_block(&run->queue);
        fill_block_or_pause(run, reader->fresh, has_no_input);
    }
    return true;
}

static void work_on_block(void *context, void *state)
{
    const Run *run = context;
    const BlockStage *stage = run->input->stage;
    BlockReader *reader = state;
    if (reader->fresh) {
        cut_before_failure(reader->fresh);
        block_split(reader->fresh);
        if (stage && reader->fresh->rows)
            stage->scan(stage->context, reader->stage_state, reader->fresh);
    }
    if (!reader->ready || !reader->ready->rows)
        return;
    run->job->work(run->job->context, reader->job_state, reader->ready);
    for (size_t i = 0; i < run->input->watches.count; i++)
        if (run->input->watches.items[i]->look)
            run->input->watches.items[i]->look(reader->ready);
}

static void start_watches(Run *run)
{
    RowWatches watches = run->input->watches;
    run->merging.watch_states = NEW(void *, watches.count);
    for (size_t i = 0; i < watches.count; i++) {
        const RowWatch *watch = watches.items[i];
        if (context_trusts(run->input->context, watch->guard))
            continue;
        run->merging.watch_states[i] = memory_zeroed(1, watch->state_size);
        if (watch->start)
            watch->start(run->merging.watch_states[i], run->input->owner);
    }
}

static void end_watch(Run *run, size_t watch)
{
    void **state = &run->merging.watch_states[watch];
    if (*state && run->input->watches.items[watch]->release)
        run->input->watches.items[watch]->release(*state);
    free(*state);
    *state = NULL;
}

static bool is_excused(Run *run, size_t watch, const Error *refusal)
{
    const BlockJob *job = run->job;
    if (!job->excuse ||
        !job->excuse(job->context, run->input->watches.items[watch]->guard, refusal))
        return false;
    end_watch(run, watch);
    return true;
}

static bool show_to_watches(Run *run, const Block *block, Error *error)
{
    RowWatches watches = run->input->watches;
    for (size_t i = 0; i < watches.count; i++) {
        void *state = run->merging.watch_states[i];
        if (state && !watches.items[i]->see_block(state, block, error) &&
            !is_excused(run, i, error))
            return false;
    }
    return true;
}

static void free_watches(Run *run)
{
    for (size_t i = 0; i < run->input->watches.count; i++)
        end_watch(run, i);
    free(run->merging.watch_states);
}

static bool finish_file(Run *run, Error *error)
{
    size_t repeats = run->merging.repeats;
    if (repeats && !run->input->is_rehearsal)
        context_note(first_file_note(&run->merging.notes, "skipped lines that repeat the header"),
                     "%s: skipped %zu line%s that repeat the header",
                     run->merging.file->dialect.name, repeats, plural(repeats));
    run->merging.repeats = 0;
    RowWatches watches = run->input->watches;
    for (size_t i = 0; i < watches.count; i++) {
        void *state = run->merging.watch_states[i];
        if (state && watches.items[i]->end_file && !watches.items[i]->end_file(state, error) &&
            !is_excused(run, i, error))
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

static void count_rows(Run *run, const Block *block)
{
    if (block->skipped && !run->merging.rows_skipped)
        place_fault(block, &block->first_skipped, &run->merging.first_skipped);
    run->merging.rows_skipped += block->skipped;
    run->merging.repeats += block->repeats;
    run->merging.rows_read += block->rows;
    *run->merging.rows_kept += block->rows - block->dropped;
    const Context *context = run->input->context;
    if (context->show_reading)
        context->show_reading(block->consumed, run->total_size, run->merging.rows_read);
}

static bool merge_in_order(Run *run, BlockReader *reader, Error *error)
{
    Block *block = reader->ready;
    if (block->file != run->merging.file) {
        if (!finish_file(run, error))
            return false;
        start_file(run, block->file);
    }
    if (block->unreadable) {
        *error = block->fault.error;
        return false;
    }
    block->first_line = run->merging.line;
    run->merging.line += block->lines;
    if (!show_to_watches(run, block, error))
        return false;
    // The rows above a fault are merged too, since one of them may hold an earlier fault.
    if (block->rows && !run->job->merge(run->job->context, reader->job_state, block, error))
        return false;
    if (block->fault.found) {
        place_fault(block, &block->fault, error);
        return false;
    }
    count_rows(run, block);
    // A stage judges its input once that has ended, and so is shown all of it.
    if (run->job->has_seen_enough && !run->input->stage &&
        run->job->has_seen_enough(run->job->context))
        run->has_seen_enough = true;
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

static bool merge_after_stage(void *context, void *state, Error *error)
{
    Run *run = context;
    BlockReader *reader = state;
    if (reader->ready && !merge_block(run, reader, error)) {
        stage_queue_fail(&run->queue);
        return false;
    }
    if (reader->ready)
        stage_queue_return(&run->queue, reader->ready);
    if (reader->is_announced)
        stage_queue_gather(&run->queue, reader->stage_state, reader->fresh);
    reader->fresh = reader->ready = NULL;
    return true;
}

static void free_reader(Run *run, BlockReader *reader)
{
    run->job->release(reader->job_state);
    free(reader->job_state);
    block_free(&reader->own);
    if (!run->input->stage)
        return;
    run->input->stage->free_state(reader->stage_state);
    free(reader->stage_state);
    // A failure leaves blocks with their threads.
    if (reader->fresh)
        stage_queue_return(&run->queue, reader->fresh);
    if (reader->ready)
        stage_queue_return(&run->queue, reader->ready);
}

static bool run_on_threads(Run *run, size_t threads, Error *error)
{
    const BlockStage *stage = run->input->stage;
    BlockReader *readers = NEW(BlockReader, threads);
    for (size_t i = 0; i < threads; i++) {
        readers[i].job_state = memory_zeroed(1, run->job->state_size);
        if (stage)
            readers[i].stage_state = memory_zeroed(1, stage->state_size);
    }
    Loop loop = {run, readers, sizeof *readers, threads, take_block, work_on_block, merge_block};
    if (stage) {
        loop.take = take_for_stage;
        loop.merge = merge_after_stage;
    }
    stage_queue_init(&run->queue, stage);
    bool ok = parallel_run(&loop, error) && finish_file(run, error) &&
              (!stage || stage->finish(stage->context, error));
    for (size_t i = 0; i < threads; i++)
        free_reader(run, &readers[i]);
    stage_queue_free(&run->queue);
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

// Then it is not worth starting threads for.
static bool is_one_block(const Run *run)
{
    const Source *source = run->input->source;
    if (is_playing(run, 0))
        return run->input->recording->count <= 1 && run->input->recording->is_complete;
    bool is_short =
        run->total_size && run->total_size <= run->taking.cutter.window && !source->unpacker;
    return run->input->paths.count == 1 && (source->ended || is_short);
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
    run.merging.notes.context = input->context;
    resume_after_recording(&run);
    start_file(&run, first);
    start_watches(&run);
    if (first->options->live)
        input->source->on_waiting = input->context->wait_for_input;

    bool ok = run_on_threads(&run, is_one_block(&run) ? 1 : parallel_threads(), error);
    free_watches(&run);
    if (input->context->end_reading)
        input->context->end_reading();
    if (ok && input->is_rehearsal)
        end_recording(&run);
    if (ok && !input->is_rehearsal) {
        file_notes_finish(&run.merging.notes);
        note_skipped_rows(&run);
    }
    return ok;
}
