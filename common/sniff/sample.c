#include "sniff/sample.h"

#include "base/memory.h"
#include "csv/limits.h"
#include "csv/record.h"
#include "kernel/kernel.h"

enum {
    ENOUGH_CELLS = 1 << 17, // bounds the time that a wide table spends here
    FEWEST_RECORDS = 8,     // but it must still show some rows below its header
};

static void add_cell(Sample *sample, SampleRecord *record, Text cell, const MissingMarks *marks)
{
    CellKind kind = cell_kind(marks, cell);
    size_t count = sample->cell_count;
    APPEND(sample->kinds, count, kind);
    APPEND(sample->cells, sample->cell_count, cell);
    record->width++;
    if (cell.length)
        record->filled++;
    if (kind == CELL_WORD)
        record->words++;
    else if (cell_is_number(kind) || (kind == CELL_MISSING && text_has_any(cell, "0123456789")))
        record->numbers++;
}

// Among equals, the widest: a title is narrower than the header below it.
static size_t commonest_width(const Sample *sample)
{
    size_t widest = 0, commonest = 0;
    for (size_t i = 0; i < sample->count; i++)
        widest = larger(widest, sample->records[i].width);
    size_t *tally = NEW(size_t, widest + 1);
    for (size_t i = 0; i < sample->count; i++)
        if (!sample->records[i].comment)
            tally[sample->records[i].width]++;
    for (size_t width = 1; width <= widest; width++)
        if (tally[width] >= tally[commonest])
            commonest = width;
    free(tally);
    return commonest;
}

static bool is_full(const Sample *sample, size_t most_records)
{
    if (sample->count >= most_records)
        return true;
    return sample->cell_count >= ENOUGH_CELLS && sample->count >= FEWEST_RECORDS;
}

// A comment ends with its line, whatever quotes it holds.
static RecordSpan find_comment(Text text, char separator)
{
    Text rest = text;
    size_t with_ending = smaller(text.length, text_cut_line(&rest).length + 1);
    RecordSpan span = record_find((Text){text.bytes, with_ending}, separator);
    span.length = smaller(span.length, with_ending - 1);
    return span;
}

// A malformed record counts as one cell.
static void add_cells(Sample *sample, SampleRecord *record, RecordSpan span, RecordParser *parser,
                      char separator, const MissingMarks *marks)
{
    char *bytes = sample->text + record->start;
    if (span.state != RECORD_WHOLE) {
        add_cell(sample, record, (Text){bytes, span.length}, marks);
        return;
    }
    record_parse(parser, bytes, span.length, separator);
    size_t count = smaller(parser->count, MOST_COLUMNS + 1);
    for (size_t i = 0; i < count; i++)
        add_cell(sample, record, parser->fields[i], marks);
}

// A line of bare fields, which the scanner vouches for, costs a tenth of what libcsv takes.
static bool add_bare_cells(Sample *sample, SampleRecord *record, char separator,
                           const MissingMarks *marks, RecordSpan *span)
{
    enum { LONGEST = 4096 };
    const char *line = sample->text + record->start;
    size_t length = strcspn(line, "\r\n");
    if (separator == ' ' || !length || length >= LONGEST || !is_break(line[length]))
        return false;
    int32_t ends[LONGEST + TEXT_MARGIN];
    Scan scan = kernels->scan(line, length + 1, separator, ends);
    if (scan.quoted || scan.padded)
        return false;
    const char *start = line;
    for (size_t i = 0; i < scan.marks; i++) {
        add_cell(sample, record, text_between(start, line + ends[i]), marks);
        start = line + ends[i] + 1;
    }
    *span = (RecordSpan){length, RECORD_WHOLE};
    return true;
}

// With a NUL, and room for the scanner to read past the end.
static char *copy_for_scanning(Text text)
{
    char *copy = NEW(char, text.length + TEXT_MARGIN);
    return text.length ? memcpy(copy, text.bytes, text.length) : copy;
}

void sample_take(Sample *sample, Text text, char separator, const MissingMarks *marks,
                 size_t most_records)
{
    *sample = (Sample){.original = text, .text = copy_for_scanning(text)};
    RecordParser parser = {0};
    bool after_gap = false, above_table = true;
    Text rest = text;
    while (rest.length && !is_full(sample, most_records)) {
        SampleRecord record = {.first = sample->cell_count,
                               .start = text.length - rest.length,
                               .comment = above_table && rest.bytes[0] == '#',
                               .opens_quoted = rest.bytes[0] == '"',
                               .after_gap = after_gap};
        RecordSpan span;
        if (record.comment || !add_bare_cells(sample, &record, separator, marks, &span)) {
            span = record.comment ? find_comment(rest, separator) : record_find(rest, separator);
            if (!record.comment && !record_has_ended(span))
                break;
            add_cells(sample, &record, span, &parser, separator, marks);
        }
        rest = text_after(rest, span.length);
        text_cut_line(&rest);
        record.end = text.length - rest.length;
        after_gap = !record.filled;
        if (!record.comment && record.filled > 1)
            above_table = false;
        if (record.filled)
            APPEND(sample->records, sample->count, record);
        else
            sample->cell_count = record.first;
    }
    record_parser_free(&parser);
    sample->width = commonest_width(sample);
}

void sample_free(Sample *sample)
{
    free(sample->text);
    free(sample->cells);
    free(sample->kinds);
    free(sample->records);
}

bool sample_holds_numbers(const Sample *sample, size_t first, size_t field)
{
    size_t numbers = 0, words = 0;
    for (size_t i = first; i < sample->count; i++) {
        if (sample->records[i].width != sample->width)
            continue;
        CellKind kind = sample_kind(sample, i, field);
        if (cell_is_number(kind))
            numbers++;
        else if (kind == CELL_WORD)
            words++;
    }
    return numbers && numbers >= words;
}
