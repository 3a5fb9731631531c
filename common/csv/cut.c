#include "csv/cut.h"

#include "base/memory.h"
#include "csv/failure.h"
#include "csv/limits.h"
#include "header/vocabulary.h"

enum {
    SMALLEST_WINDOW = 256 << 10, // with its fields' bounds, it stays in a core's own cache
    LARGEST_WINDOW = 8 << 20,    // each thread holds one, so this bounds memory
    USUAL_FIELD_BYTES = 9,
};

// Wide tables need a few hundred rows a block to pay for the work done on each column; a design's
// sums need a few times as many rows as columns.
Cutter cutter_for(Source *source, size_t width, const TableOptions *options)
{
    size_t rows = options->design ? larger(256, 3 * width) : 128;
    size_t window = larger(SMALLEST_WINDOW, rows * width * USUAL_FIELD_BYTES);
    return (Cutter){.source = source, .window = smaller(window, LARGEST_WINDOW)};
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

size_t length_of_whole_records(Text text, char separator)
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
    end = 0;
    for (;;) {
        RecordSpan span = record_find(text_after(text, end), separator);
        if (!record_has_ended(span))
            return end;
        end += span.length + 1;
    }
}

static Text text_held(const Block *block)
{
    return text_after(buffer_text(&block->storage), TEXT_MARGIN);
}

static bool fill_window(Cutter *cutter, Block *block, size_t window, Error *error)
{
    Source *source = cutter->source;
    for (;;) {
        // One byte is read alone after a CR, in case it is the rest of a CRLF.
        size_t wanted = cutter->after_return ? 1 : window - text_held(block).length;
        if (!source_read(source, &block->storage, wanted, error))
            return false;
        if (cutter->after_return && text_is(text_held(block), "\n"))
            block->storage.length--;
        cutter->after_return = false;

        if (text_held(block).length >= window || source_at_end(source))
            return true;
        if (block->file->options->live && source_is_idle(source, 0))
            return true;
    }
}

// A user's column may be called bias too, but ours stands before the target and holds 1.
// A row that is cut before its last field needs no such test, for it is too short.
static bool has_bias(const Dialect *dialect, Text row)
{
    if (dialect->width < 2 || !header_is_bias(dialect->columns[dialect->width - 2].name))
        return false;
    Text before_last = text_of("");
    while (text_has_any(row, ","))
        before_last = text_cut(&row, ',');
    return text_is(before_last, "1");
}

// Our own tools end their last line only when they succeed. NULL for any other table.
static const char *kind_that_must_end(const Block *block)
{
    const Dialect *dialect = &block->file->dialect;
    if (block->file->options->design)
        return "design";
    if (dialect->separator != ',' || !dialect->width)
        return NULL;
    Tag last = header_tag(dialect->columns[dialect->width - 1].name, NULL);
    if (last != TAG_NONE && !tag_meanings[last].is_role)
        return "table of predictions";
    for (size_t column = 0; column < dialect->width; column++)
        if (tag_meanings[header_tag(dialect->columns[column].name, NULL)].is_role)
            return "design";
    return has_bias(dialect, last_line(text_held(block))) ? "design" : NULL;
}

static void end_last_line(Block *block)
{
    if (text_held(block).length && block->storage.bytes[block->storage.length - 1] == '\x1a')
        block->storage.length--; // DOS's end of file
    Text text = text_held(block);
    if (text.length && !is_break(text.bytes[text.length - 1]) && !kind_that_must_end(block))
        buffer_put_char(&block->storage, '\n');
}

// For a block that holds no whole record, and never will.
static void stop_at_block(Cutter *cutter, Block *block, bool last)
{
    RecordSpan span = record_find(text_held(block), block->file->dialect.separator);
    bool open_quote = span.state == RECORD_OPEN_QUOTE;
    const char *kind = kind_that_must_end(block);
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
    cutter->stopped = true;
}

static bool cut_records(Cutter *cutter, Block *block, Error *error)
{
    Source *source = cutter->source;
    const Dialect *dialect = &block->file->dialect;
    size_t window = cutter->window;
    for (;;) {
        if (!fill_window(cutter, block, window, error))
            return false;
        bool last = text_held(block).length < window && source_at_end(source);
        if (last)
            end_last_line(block);
        Text text = text_held(block);
        memset(buffer_reserve(&block->storage, 0), 0, TEXT_MARGIN);
        block->size = length_of_whole_records(text, dialect->separator);
        if (block->size || !text.length) {
            source_unread(source, text_after(text, block->size));
            cutter->after_return = block->size && text.bytes[block->size - 1] == '\r';
            return true;
        }
        if (last || text.length > LONGEST_RECORD) {
            stop_at_block(cutter, block, last);
            return true;
        }
        if (text.length == window)
            window = smaller(2 * window, LONGEST_RECORD + 1);
    }
}

void cut_nothing(Block *block)
{
    block->storage.length = 0;
    block->text =
        (char *)memset(buffer_reserve(&block->storage, TEXT_MARGIN), 0, TEXT_MARGIN) + TEXT_MARGIN;
    block->storage.length = TEXT_MARGIN;
    block->size = 0;
}

void cut_copy(Block *block, Text records)
{
    cut_nothing(block);
    buffer_put(&block->storage, records);
    memset(buffer_reserve(&block->storage, 0), 0, TEXT_MARGIN);
    block->text = block->storage.bytes + TEXT_MARGIN;
    block->size = records.length;
}

bool cut_block(Cutter *cutter, Block *block, Error *error)
{
    cut_nothing(block);
    bool ok = cut_records(cutter, block, error);
    block->text = block->storage.bytes + TEXT_MARGIN; // the storage may have moved
    return ok;
}

// A failure line mostly ends its stream. There it is found whatever the separator, and even if it
// is joined to a row; elsewhere block_split finds it.
void cut_before_failure(Block *block)
{
    Text line = last_line((Text){block->text, block->size});
    Error error;
    if (refuse_failure_line(line, &error))
        return;
    block->size = (size_t)(line.bytes - block->text);
    block_fail_at(block, block->size, &error);
}
