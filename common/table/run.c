// Cuts a table into blocks and runs a job on them. A block is the records that end within a fixed
// window, so its bounds depend on the content alone, and sums come out the same on every run.
// Only a live table, which nothing is summed over, is also cut where its input pauses.
#include "base/memory.h"
#include "base/parallel.h"

#include "csv/ending.h"
#include "csv/failure.h"
#include "csv/limits.h"
#include "table/table.h"

enum { SMALLEST_WINDOW = 256 << 10, LARGEST_WINDOW = 8 << 20 };

typedef struct {
    Block block;
    size_t consumed;
    bool unreadable; // the block's fault is the file's, and has no line
    void *state;
} Reading;

typedef struct {
    Table *table;
    const BlockJob *job;
    size_t total_size;
    bool stopped, after_return; // of the cutting; the rest is of the merging
    const TableFile *file;
    size_t line, rows_read, skipped, repeats;
    Error first_skipped, total_row;
} Run;

static size_t last_record_end(Text text, char separator)
{
    size_t end = text.length;
    if (!memchr(text.bytes, '"', text.length)) {
        while (end && !is_break(text.bytes[end - 1]))
            end--;
        return end;
    }
    Scan scan = kernels->scan(text.bytes, text.length, separator, NULL);
    if (!scan.doubtful)
        return scan.record_end;
    for (end = 0;;) {
        RecordSpan span = record_find(text_after(text, end), separator);
        if (span.state >= RECORD_UNFINISHED)
            return end;
        end += span.length + 1;
    }
}

static Text text_held(const Block *block)
{
    return text_after(buffer_text(&block->storage), TEXT_MARGIN);
}

static bool fill_window(Run *run, Block *block, size_t window, Error *error)
{
    Source *source = &run->table->source;
    for (;;) {
        // One byte is read alone after a CR, in case it is the rest of a CRLF.
        size_t wanted = run->after_return ? 1 : window - text_held(block).length;
        if (!source_read(source, &block->storage, wanted, error))
            return false;
        if (run->after_return && text_is(text_held(block), "\n"))
            block->storage.length--;
        run->after_return = false;

        if (text_held(block).length >= window || source_at_end(source))
            return true;
        if (run->table->options.live && source_is_idle(source, 0))
            return true;
    }
}

// Without its line end, if it has one.
static Text last_line(Text text)
{
    size_t end = text.length;
    while (end && is_break(text.bytes[end - 1]))
        end--;
    size_t start = end;
    while (start && !is_break(text.bytes[start - 1]))
        start--;
    return (Text){text.bytes + start, end - start};
}

// Our own tools end their last line only when they succeed. NULL for any other table.
static const char *kind_that_must_end(const Run *run, const Block *block)
{
    if (run->table->options.design)
        return "design";
    return own_stream_kind(&block->file->dialect, last_line(text_held(block)));
}

static void end_last_line(const Run *run, Block *block)
{
    if (text_held(block).length && block->storage.bytes[block->storage.length - 1] == '\x1a')
        block->storage.length--; // DOS's end of file
    Text text = text_held(block);
    if (text.length && !is_break(text.bytes[text.length - 1]) && !kind_that_must_end(run, block))
        buffer_put_char(&block->storage, '\n');
}

// For a block that holds no whole record, and never will.
static void stop_at_block(Run *run, Block *block, bool last)
{
    RecordSpan span = record_find(text_held(block), block->file->dialect.separator);
    bool open_quote = span.state == RECORD_OPEN_QUOTE;
    const char *kind = kind_that_must_end(run, block);
    Error error;
    if (!last && open_quote)
        error_set(&error, STATUS_FAILED,
                  "a quote opens here and does not close within the limit of 16 MiB");
    else if (!last)
        error_set(&error, STATUS_FAILED, "the record is longer than the limit of 16 MiB");
    else if (open_quote || !kind)
        error_set(&error, STATUS_FAILED,
                  "a quote opens here and never closes\nClose it, or remove it.");
    else
        error_set(&error, STATUS_FAILED,
                  "the %s ends in the middle of a line, so it was cut short\n"
                  "Make it again. A whole %s ends with a newline.",
                  kind, kind);
    block_fail_at(block, 0, &error);
    run->stopped = true;
}

// Wide tables need a few hundred rows a block to pay for the work done on each column; a design's
// sums need a few times as many rows as columns.
static size_t window_for(const Table *table)
{
    enum { FIELD_BYTES = 9 };
    size_t rows = table->options.design ? larger(256, 3 * table->width) : 128;
    return smaller(larger(SMALLEST_WINDOW, rows * table->width * FIELD_BYTES), LARGEST_WINDOW);
}

static bool cut_block(Run *run, Block *block, Error *error)
{
    Source *source = &run->table->source;
    const Dialect *dialect = &block->file->dialect;
    size_t window = window_for(run->table);
    for (;;) {
        if (!fill_window(run, block, window, error))
            return false;
        bool last = text_held(block).length < window && source_at_end(source);
        if (last)
            end_last_line(run, block);
        Text text = text_held(block);
        memset(buffer_reserve(&block->storage, 0), 0, TEXT_MARGIN);
        block->size = last_record_end(text, dialect->separator);
        if (block->size || !text.length) {
            source_unread(source, text_after(text, block->size));
            run->after_return = block->size && text.bytes[block->size - 1] == '\r';
            return true;
        }
        if (last || text.length > LONGEST_RECORD) {
            stop_at_block(run, block, last);
            return true;
        }
        if (text.length == window)
            window = smaller(2 * window, LONGEST_RECORD + 1);
    }
}

static bool take_block(void *context, void *state)
{
    Run *run = context;
    Reading *reading = state;
    Block *block = &reading->block;
    Table *table = run->table;
    bool file_ended = source_at_end(&table->source);
    if (run->stopped || (file_ended && table->file_count == table->paths.count))
        return false;
    memset(buffer_reserve(&block->storage, TEXT_MARGIN) - block->storage.length, 0, TEXT_MARGIN);
    block->storage.length = TEXT_MARGIN;
    block->size = 0;
    run->after_return &= !file_ended;
    bool ok = !file_ended || table_open_next(table, &block->fault.error);
    block->file = table->files[table->file_count - 1];
    reading->unreadable = !(ok && cut_block(run, block, &block->fault.error));
    run->stopped |= reading->unreadable;
    block->text = block->storage.bytes + TEXT_MARGIN;
    reading->consumed = table->source.consumed;
    return true;
}

// A failure line mostly ends its stream. There it is found whatever the separator, and even if it
// is joined to a row; elsewhere block_split finds it.
static void stop_before_failure(Block *block)
{
    Text line = last_line((Text){block->text, block->size});
    Error error;
    if (refuse_failure_line(line, &error))
        return;
    block->size = (size_t)(line.bytes - block->text);
    block_fail_at(block, block->size, &error);
}

static void work_on_block(void *context, void *state)
{
    const BlockJob *job = ((Run *)context)->job;
    Reading *reading = state;
    Block *block = &reading->block;
    stop_before_failure(block);
    block_split(block);
    if (block->rows)
        job->work(job->context, reading->state, block);
}

static void place_fault(const Block *block, const Fault *fault, Error *error)
{
    *error = fault->error;
    error_prefix(error, "%s:%zu: ", block->file->dialect.name, block_line_at(block, fault->offset));
}

static void watch_for_total(Run *run, const Block *block)
{
    static const char *const labels[] = {"total", "totals", "grand total", "total:"};
    size_t row = block->rows - 1;
    Text label = {0};
    for (size_t field = 0; !label.length && field < block->file->dialect.width; field++)
        label = block_field_at(block, row * block->stride + field);
    run->total_row.status = STATUS_DONE;
    if (!block_keeps(block, row) || run->table->options.design ||
        context_trusts(run->table->context, GUARD_TOTAL))
        return;
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (text_equal_ignoring_case(label, text_of(labels[i])))
            error_set(
                &run->total_row, STATUS_FAILED,
                "%s:%zu: the last row is labelled \"%s\", so it is probably a sum of the others\n"
                "Remove it (head -n -1), or say --trust=total if it is data.",
                block->file->dialect.name, block_line_at(block, block_row_offset(block, row)),
                SHOWN(label));
}

static bool finish_file(Run *run, Error *error)
{
    if (run->repeats)
        context_note(run->table->context, "%s: skipped %zu line%s that repeat the header",
                     run->file->dialect.name, run->repeats, plural(run->repeats));
    run->repeats = 0;
    if (run->total_row.status)
        *error = run->total_row;
    return !run->total_row.status;
}

static bool merge_in_order(Run *run, Reading *reading, Error *error)
{
    Block *block = &reading->block;
    if (block->file != run->file) {
        if (!finish_file(run, error))
            return false;
        run->file = block->file;
        run->line = block->file->dialect.first_line;
    }
    if (reading->unreadable) {
        *error = block->fault.error;
        return false;
    }
    block->first_line = run->line;
    run->line += block->lines;
    if (block->rows && !run->job->merge(run->job->context, reading->state, block, error))
        return false;
    if (block->fault.found) {
        place_fault(block, &block->fault, error);
        return false;
    }
    if (block->skipped && !run->skipped)
        place_fault(block, &block->first_skipped, &run->first_skipped);
    if (block->rows)
        watch_for_total(run, block);
    run->skipped += block->skipped;
    run->repeats += block->repeats;
    run->rows_read += block->rows;
    run->table->rows += block->rows - block->dropped;
    if (run->table->context->show_reading)
        run->table->context->show_reading(reading->consumed, run->total_size, run->rows_read);
    return true;
}

static bool merge_block(void *context, void *state, Error *error)
{
    Run *run = context;
    if (merge_in_order(run, state, error))
        return true;
    run->table->source.cancelled = true; // another thread may be waiting on a live stream
    return false;
}

bool table_run(Table *table, const BlockJob *job, Error *error)
{
    Run run = {.table = table,
               .job = job,
               .total_size = source_total_size(table->paths.items, table->paths.count)};
    if (table->options.live)
        table->source.on_waiting = table->context->wait_for_input;
    bool small = table->source.ended && table->paths.count == 1;
    size_t threads = small ? 1 : parallel_threads();
    Reading *readings = NEW(Reading, threads);
    for (size_t i = 0; i < threads; i++)
        readings[i].state = memory_zeroed(1, job->state_size);
    Loop loop = {&run, readings, sizeof *readings, threads, take_block, work_on_block, merge_block};
    bool ok = parallel_run(&loop, error) && finish_file(&run, error);
    for (size_t i = 0; i < threads; i++) {
        job->release(readings[i].state);
        free(readings[i].state);
        block_free(&readings[i].block);
    }
    free(readings);
    if (table->context->end_reading)
        table->context->end_reading();
    if (ok && run.skipped)
        context_note(table->context, "skipped %zu bad row%s; the first was %.*s", run.skipped,
                     plural(run.skipped), (int)strcspn(run.first_skipped.message, "\n"),
                     run.first_skipped.message);
    return ok;
}
