// From a block's text to its fields, by the cheapest of three ways that fits: the scanner's marks
// as they are, those marks tidied field by field, or libcsv.
#include "base/memory.h"
#include "csv/aside.h"
#include "csv/block.h"
#include "csv/failure.h"
#include "csv/limits.h"
#include "header/vocabulary.h"

typedef enum { RECORD_DATA, RECORD_EMPTY, RECORD_REPEAT, RECORD_FAILURE } RecordKind;

static bool is_repeat(const Block *block, size_t first, size_t count)
{
    Buffer joined = {0};
    for (size_t i = first; i < first + count; i++)
        repeats_join(&joined, block_field_at(block, i));
    Text text = buffer_text(&joined);
    // Behind a byte-order mark, a quoted first name has kept its quotes.
    char *closing =
        text_starts(text, "\"") ? memchr(joined.bytes + 1, '"', joined.length - 1) : NULL;
    if (closing) {
        memmove(joined.bytes + 2, joined.bytes + 1, (size_t)(closing - joined.bytes - 1));
        text = text_after(text, 2);
    }
    bool found = names_find(&block->file->dialect.repeats.records, text) != NOT_FOUND;
    buffer_free(&joined);
    return found;
}

static RecordKind examine_record(const Block *block, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        Text field = block_field_at(block, i);
        if (!field.length)
            continue;
        if (field.bytes[0] == '#' && i == first && text_starts(field, FAILURE_MARK))
            return RECORD_FAILURE;
        const HeaderLines *repeats = &block->file->dialect.repeats;
        bool opens = repeats_may_start(repeats, field) &&
                     (text_starts(field, BYTE_ORDER_MARK) ||
                      names_find(&repeats->openers, field) != NOT_FOUND);
        return opens && is_repeat(block, first, count) ? RECORD_REPEAT : RECORD_DATA;
    }
    return RECORD_EMPTY;
}

// Nearly every row is known for data by its first field's length and first byte.
static inline bool opens_plain_data(const HeaderLines *repeats, Text field)
{
    return field.length && field.bytes[0] != '#' && !repeats_may_start(repeats, field);
}

static inline RecordKind kind_of(const Block *block, size_t first, size_t count)
{
    if (count && opens_plain_data(&block->file->dialect.repeats, block_field_at(block, first)))
        return RECORD_DATA;
    return examine_record(block, first, count);
}

static inline bool has_the_width(const Block *block, size_t first, size_t count)
{
    const Dialect *dialect = &block->file->dialect;
    for (size_t i = dialect->width; i < smaller(count, dialect->widest); i++)
        if (block_field_at(block, first + i).length)
            return false;
    return count >= dialect->width && count <= dialect->widest;
}

// Where every row is alike and needs no trimming. The gap in a CRLF counts as a last field.
static bool use_marks_as_they_are(Block *block, const Scan *scan)
{
    int32_t *marks = block->marks + 1;
    size_t fields = 1;
    while (!is_break(block->text[marks[fields - 1]]))
        fields++;
    Text first_ending = text_between(block->text + marks[fields - 1], block->text + block->size);
    bool crlf = text_starts(first_ending, "\r\n");
    size_t breaks_per_row = crlf ? 2 : 1;
    size_t stride = fields - 1 + breaks_per_row;
    size_t rows = scan->marks / stride;
    if (scan->marks != rows * stride || scan->breaks != rows * breaks_per_row ||
        !has_the_width(block, 0, fields))
        return false;
    const bool has_spare_fields = fields > block->file->dialect.width;
    const HeaderLines *repeats = &block->file->dialect.repeats;
    const char *text = block->text, ending = first_ending.bytes[0];
    const size_t count = scan->marks;
    for (size_t first = 0; first < count; first += stride) {
        const int32_t *ends = marks + first;
        if (text[ends[fields - 1]] != ending || (crlf && text[ends[fields - 1] + 1] != '\n'))
            return false;
        Text opening = text_between(text + ends[-1] + 1, text + ends[0]);
        if (!opens_plain_data(repeats, opening) &&
            examine_record(block, first, fields) != RECORD_DATA)
            return false;
        if (has_spare_fields && !has_the_width(block, first, fields))
            return false;
    }
    block->stride = stride;
    block->rows = rows;

    return true;
}

typedef struct {
    int32_t *before, *after;
} Bounds;

static Bounds make_bounds(Block *block, size_t fields)
{
    block->stride = block->file->dialect.width;
    size_t room = fields + 1;
    RESERVE(block->bounds, block->bound_capacity, 2 * room);
    block->before = block->bounds;
    block->after = block->bounds + room;
    return (Bounds){block->bounds, block->bounds + room};
}

static const char *ragged_remedy(const Dialect *dialect, RecordLook look)
{
    if (!look.numbers)
        return "If a second table starts here, give it a file of its own. If this is a note, remove it.";
    if (look.width > dialect->width)
        return "Put quotes around any field that holds the separator.";
    return "Give each missing value an empty field or NA.";
}

static bool has_several_lines(const Block *block, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++)
        if (text_has_any(block_field_at(block, i), "\r\n"))
            return true;
    return false;
}

// A record of several lines is never skipped: stray quotes may have swallowed good rows.
static bool reject_ragged(Block *block, size_t count)
{
    const Dialect *dialect = &block->file->dialect;
    const Aside *aside = block_set_aside(block, count, false);
    Error error;
    if (has_several_lines(block, block->rows * block->stride, count)) {
        error_set(
            &error, STATUS_FAILED,
            "quotes join this line to those below, in a row of %zu field%s where the table has %zu\n"
            "Look for a stray quote.",
            count, plural(count), dialect->width);
        block_fail_at(block, aside->offset, &error);
        return false;
    }
    error_set(&error, STATUS_FAILED, "this row has %zu field%s, where the table has %zu\n%s%s",
              count, plural(count), dialect->width, ragged_remedy(dialect, aside->look),
              block->file->options->design ? "" : " --bad-rows skip leaves such rows out.");
    return block_reject_record(block, aside->offset, &error);
}

// Decides on the record whose fields follow the last row's. False if it ends the run.
static inline bool admit_record(Block *block, size_t count)
{
    size_t first = block->rows * block->stride;
    RecordKind kind = kind_of(block, first, count);
    if (kind == RECORD_DATA && has_the_width(block, first, count)) {
        block->rows++;
        return true;
    }
    if (kind == RECORD_REPEAT) {
        block->repeats++;
        block_set_aside(block, count, true);
    }
    if (kind == RECORD_EMPTY || kind == RECORD_REPEAT)
        return true;
    if (kind == RECORD_DATA)
        return reject_ragged(block, count);
    Error error;
    fail_after_upstream(block_field_at(block, first), &error);
    block_fail_at(block, block_row_offset(block, block->rows), &error);
    return false;
}

// Returns the new end, and blanks the rest so that no line break stands twice.
static int32_t undouble_quotes(char *text, int32_t start, int32_t end)
{
    int32_t written = start;
    for (int32_t at = start; at < end; at++) {
        char byte = text[at];
        text[written++] = byte;
        if (byte == '"')
            at++; // its double
    }
    memset(text + written, ' ', (size_t)(end - written));
    return written;
}

// Takes blanks and quotes off each field. It is compiled once for each use, without the tests
// that the use does not need.
static inline __attribute__((always_inline)) void tidy_marks(Block *block, const Scan *scan,
                                                             bool blank_runs, bool padded)
{
    const Bounds bounds = make_bounds(block, scan->marks);
    const int32_t *marks = block->marks;
    const bool escaped = scan->escaped;
    char *text = block->text;
    const size_t count = scan->marks;
    size_t first = 0, next = 0; // among the bounds: this record's first field, and its next
    for (size_t i = 1; i <= count; i++) {
        int32_t start = marks[i - 1] + 1, end = marks[i];
        bool last = is_break(text[end]);
        while (padded && start < end && is_blank(text[start]))
            start++;
        while (padded && start < end && is_blank(text[end - 1]))
            end--;
        // Quotes and gaps come in no order that a processor could predict, so they are counted,
        // not branched on.
        bool is_field = !blank_runs || (start < end) & !is_blank(text[start]);
        int32_t quote_length = text[start] == '"' ? 1 : 0;
        if (escaped && quote_length)
            end = undouble_quotes(text, start + 1, end - 1) + 1;
        bounds.before[next] = start - 1 + quote_length;
        bounds.after[next] = end - quote_length;
        next += is_field ? 1 : 0;
        if (last) {
            if (!admit_record(block, next - first))
                break;
            first = next = block->rows * block->stride;
        }
    }
}

// A record of several lines is never skipped: a lost quote may have swallowed good rows.
static bool reject_quoting(Block *block, size_t offset, RecordSpan span)
{
    Error error;
    error_set(
        &error, STATUS_FAILED, "%s",
        span.state == RECORD_AFTER_QUOTE
            ? "text follows a closing quote\nInside quotes, write a quote twice: \"8.5\"\" bit\"."
            : "a quote opens here and never closes\nClose it, or remove it.");
    if (span.state == RECORD_AFTER_QUOTE &&
        !text_count_lines((Text){block->text + offset, span.length}))
        return block_reject_record(block, offset, &error);
    block_fail_at(block, offset, &error);
    return false;
}

static void split_records(Block *block)
{
    const Bounds bounds = make_bounds(block, block->size);
    RecordParser *parser = &block->parser;
    char separator = block->file->dialect.separator;
    block->lines = text_count_lines((Text){block->text, block->size});
    block->delicate = true;
    RecordSpan span;
    for (size_t at = 0; at < block->size; at += span.length + 1) {
        span = record_find((Text){block->text + at, block->size - at}, separator);
        if (span.state != RECORD_WHOLE) {
            if (!reject_quoting(block, at, span))
                break;
            continue;
        }
        record_parse(parser, block->text + at, span.length, separator);
        size_t first = block->rows * block->stride,
               count = smaller(parser->count, MOST_COLUMNS + 1);
        for (size_t i = 0; i < count; i++) {
            bounds.before[first + i] = (int32_t)(parser->fields[i].bytes - block->text) - 1;
            bounds.after[first + i] =
                bounds.before[first + i] + 1 + (int32_t)parser->fields[i].length;
        }
        if (!admit_record(block, count))
            break;
    }
}

static void split_by_marks(Block *block)
{
    const Dialect *dialect = &block->file->dialect;
    enum { SCANNER_OVERRUN = 64 }; // it writes its marks in batches
    RESERVE(block->marks, block->mark_capacity, 1 + block->size + SCANNER_OVERRUN);
    block->marks[0] = -1;
    block->before = block->marks;
    block->after = block->marks + 1;
    Scan scan = kernels->scan(block->text, block->size, dialect->separator, block->marks + 1);
    block->lines = scan.lines;
    block->delicate = scan.delicate;
    if (scan.doubtful || scan.open_quote)
        split_records(block);
    else if (dialect->separator == ' ')
        tidy_marks(block, &scan, true, false);
    else if (scan.padded)
        tidy_marks(block, &scan, false, true);
    else if (scan.quoted || !use_marks_as_they_are(block, &scan))
        tidy_marks(block, &scan, false, false);
    block->verbatim =
        dialect->separator == ',' && dialect->point == '.' && !scan.quoted && !scan.padded;
}

static void split_with(Block *block, void (*way)(Block *))
{
    block->rows = block->lines = block->dropped = block->skipped = block->repeats = 0;
    block->verbatim = block->first_skipped.found = false;
    block->aside_count = block->tally_count = 0;
    if (block->size)
        way(block);
    block->rows_split = block->rows;
    RESERVE(block->flags, block->flag_capacity, block_padded_rows(block));
    memset(block->flags, 0, block_padded_rows(block));
}

void block_split(Block *block)
{
    split_with(block, split_by_marks);
}

void block_split_with_libcsv(Block *block)
{
    split_with(block, split_records);
}
