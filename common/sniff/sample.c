#include "sniff/sample.h"

#include "base/memory.h"
#include "csv/limits.h"
#include "csv/record.h"

static void add_cell(Sample *sample, SampleRecord *record, Text cell, const MissingMarks *marks)
{
    CellKind kind = cell_kind(marks, cell);
    size_t count = sample->cell_count;
    APPEND(sample->kinds, count, kind);
    APPEND(sample->cells, sample->cell_count, cell);
    record->width++;
    record->filled += cell.length != 0;
    record->words += kind == CELL_WORD;
    record->numbers +=
        cell_is_number(kind) || (kind == CELL_MISSING && text_has_any(cell, "0123456789"));
}

// Among equals, the widest: a title is narrower than the header below it.
static size_t commonest_width(const Sample *sample)
{
    size_t widest = 0, commonest = 0;
    for (size_t i = 0; i < sample->count; i++)
        widest = larger(widest, sample->records[i].width);
    size_t *tally = NEW(size_t, widest + 1);
    for (size_t i = 0; i < sample->count; i++)
        tally[sample->records[i].width] += !sample->records[i].comment;
    for (size_t width = 1; width <= widest; width++)
        commonest = tally[width] >= tally[commonest] ? width : commonest;
    free(tally);
    return commonest;
}

void sample_take(Sample *sample, Text text, char separator, const MissingMarks *marks,
                 size_t most_records)
{
    enum { ENOUGH_CELLS = 1 << 17, FEWEST_RECORDS = 8 };
    *sample = (Sample){.text = text_copy(text)};
    RecordParser parser = {0};
    bool after_gap = false, above_table = true;
    for (Text rest = text; rest.length && sample->count < most_records &&
                           (sample->cell_count < ENOUGH_CELLS || sample->count < FEWEST_RECORDS);) {
        SampleRecord record = {.first = sample->cell_count,
                               .start = text.length - rest.length,
                               .comment = above_table && rest.bytes[0] == '#',
                               .opens_quoted = rest.bytes[0] == '"',
                               .after_gap = after_gap};
        // A comment ends with its line, whatever quotes it holds.
        Text lines = rest;
        if (record.comment)
            lines.length =
                smaller(rest.length, text_cut_line(&(Text){rest.bytes, rest.length}).length + 1);
        RecordSpan span = record_find(lines, separator);
        if (span.state >= RECORD_UNFINISHED && !record.comment)
            break;
        span.length = smaller(span.length, lines.length - 1);
        if (span.state == RECORD_WHOLE) {
            record_parse(&parser, sample->text + record.start, span.length, separator);
            for (size_t i = 0; i < smaller(parser.count, MOST_COLUMNS + 1); i++)
                add_cell(sample, &record, parser.fields[i], marks);
        } else {
            add_cell(sample, &record, (Text){sample->text + record.start, span.length}, marks);
        }
        rest = text_after(rest, span.length);
        text_cut_line(&rest);
        record.end = text.length - rest.length;
        after_gap = !record.filled;
        above_table &= record.comment || record.filled <= 1;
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

typedef struct {
    size_t agreeing;      // records of the commonest width, if that is more than 1
    double numeric_share; // of their cells
    bool from_the_top;    // the first record is one of them
} Evidence;

static Evidence evidence_for(Text text, char separator, const MissingMarks *marks)
{
    enum { RECORDS = 100 };
    Evidence evidence = {0};
    if (!memchr(text.bytes, separator, text.length))
        return evidence;
    Sample sample;
    sample_take(&sample, text, separator, marks, RECORDS);
    size_t numbers = 0, cells = 0, seen = 0;
    for (const SampleRecord *record = sample.records; record < sample.records + sample.count;
         record++) {
        if (record->comment)
            continue;
        // Spare separators at the end of a row are no disagreement.
        bool agrees = sample.width > 1 &&
                      (record->width == sample.width ||
                       (record->filled > 1 && record->width + 1 == sample.width && !seen));
        evidence.from_the_top |= agrees && !seen;
        evidence.agreeing += agrees && (record->width == sample.width || separator != ',');
        for (size_t i = 0; agrees && i < record->width; i++) {
            CellKind kind = sample.kinds[record->first + i];
            numbers += cell_is_number(kind) && kind != CELL_DRESSED;
        }
        cells += agrees ? record->filled : 0;
        seen++;
    }
    evidence.numeric_share = cells ? (double)numbers / (double)cells : 0;
    sample_free(&sample);
    return evidence;
}

// The separator that gives the most records one width; among equals, the most numbers.
char sample_guess_separator(Text text, const MissingMarks *marks)
{
    enum { ENOUGH_BYTES = 16 << 10, FEWEST_LINES = 8 };
    Text rest = text;
    for (size_t lines = 0;
         rest.length && (text.length - rest.length < ENOUGH_BYTES || lines < FEWEST_LINES);) {
        Text line = text_cut_line(&rest);
        lines += line.length && line.bytes[0] != '#';
    }
    if (record_find((Text){text.bytes, text.length - rest.length}, ',').state != RECORD_OPEN_QUOTE)
        text.length -= rest.length;

    char chosen = ',';
    Evidence best = {0};
    for (const char *separator = "\t;|,"; *separator; separator++) {
        Evidence evidence = evidence_for(text, *separator, marks);
        if (evidence.agreeing > best.agreeing ||
            (evidence.agreeing == best.agreeing && evidence.numeric_share > best.numeric_share)) {
            best = evidence;
            chosen = *separator;
        }
    }
    // Blanks stand in most text, so they must explain the table better than all else.
    Evidence blanks = evidence_for(text, ' ', marks);
    bool better = best.agreeing ? blanks.agreeing >= best.agreeing &&
                                      blanks.numeric_share > best.numeric_share
                                : blanks.numeric_share > 0 || blanks.from_the_top;
    if (better)
        return ' ';
    return chosen;
}
