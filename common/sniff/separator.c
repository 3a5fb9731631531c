#include "sniff/guesses.h"

#include "csv/record.h"
#include "number/date.h"
#include "sniff/figure.h"
#include "sniff/sample.h"

// The text is split once for each candidate, so this guess looks at less than the others do.
enum { TRIAL_RECORDS = 100, TRIAL_BYTES = 16 << 10, FEWEST_TRIAL_LINES = 8 };

typedef struct {
    size_t agreeing;      // records of the commonest width, if that is more than 1
    double numeric_share; // of their cells
    bool from_the_top;    // the first record is one of them
} SeparatorEvidence;

// The first record may be one short, as a header is above row names or spare separators.
static bool agrees_in_width(const Sample *sample, const SampleRecord *record, bool is_first)
{
    if (sample->width <= 1)
        return false;
    if (record->width == sample->width)
        return true;
    return is_first && record->filled > 1 && record->width + 1 == sample->width;
}

// A formatted number is no evidence: its blanks may be the true separator.
static size_t count_bare_numbers(const Sample *sample, const SampleRecord *record)
{
    size_t count = 0;
    for (size_t i = 0; i < record->width; i++) {
        CellKind kind = sample->kinds[record->first + i];
        if (cell_is_number(kind) && kind != CELL_FORMATTED)
            count++;
    }
    return count;
}

static SeparatorEvidence evidence_for(Text text, char separator, const MissingMarks *marks)
{
    SeparatorEvidence evidence = {0};
    if (!memchr(text.bytes, separator, text.length))
        return evidence;
    Sample sample;
    sample_take(&sample, text, separator, marks, TRIAL_RECORDS);
    size_t numbers = 0, cells = 0, seen = 0;
    for (size_t i = 0; i < sample.count; i++) {
        const SampleRecord *record = &sample.records[i];
        if (record->comment)
            continue;
        bool is_first = seen == 0;
        seen++;
        if (!agrees_in_width(&sample, record, is_first))
            continue;
        if (is_first)
            evidence.from_the_top = true;
        // Between commas, a short header may instead show that the rows have decimal commas.
        if (record->width == sample.width || separator != ',')
            evidence.agreeing++;
        numbers += count_bare_numbers(&sample, record);
        cells += record->filled;
    }
    if (cells)
        evidence.numeric_share = (double)numbers / (double)cells;
    sample_free(&sample);
    return evidence;
}

// The first lines; or all of them, if the cut would fall inside quotes.
static Text trial_text(Text text)
{
    Text rest = text;
    size_t lines = 0;
    while (rest.length) {
        if (text.length - rest.length >= TRIAL_BYTES && lines >= FEWEST_TRIAL_LINES)
            break;
        Text line = text_cut_line(&rest);
        if (line.length && line.bytes[0] != '#')
            lines++;
    }
    Text start = {text.bytes, text.length - rest.length};
    return record_find(start, ',').state == RECORD_OPEN_QUOTE ? text : start;
}

static bool is_stronger(SeparatorEvidence one, SeparatorEvidence other)
{
    if (one.agreeing != other.agreeing)
        return one.agreeing > other.agreeing;
    return one.numeric_share > other.numeric_share;
}

// Blanks stand in most text, so they must explain the table better than all else.
static bool blanks_win(SeparatorEvidence blanks, SeparatorEvidence best)
{
    if (!best.agreeing)
        return blanks.numeric_share > 0 || blanks.from_the_top;
    return blanks.agreeing >= best.agreeing && blanks.numeric_share > best.numeric_share;
}

// Below a header of one word, 50 ft and 31 Dec 2024 are one cell each.
static bool is_one_column(Text text)
{
    if (text_has_any(text_trim(text_cut_line(&text)), " "))
        return false;
    size_t with_blanks = 0, single_values = 0;
    while (text.length) {
        Text line = text_trim(text_cut_line(&text));
        Figure figure;
        if (!text_has_any(line, " "))
            continue;
        with_blanks++;
        if (date_is_spelt(line) || (figure_split(line, &figure) && figure.unit.length))
            single_values++;
    }
    return 2 * single_values > with_blanks;
}

char sniff_separator(Text text, const MissingMarks *marks)
{
    Text trial = trial_text(text);
    char chosen = ',';
    SeparatorEvidence best = {0};
    // A tie goes to the earlier, which is the less likely to stand inside a field.
    for (const char *separator = "\t;|,"; *separator; separator++) {
        SeparatorEvidence evidence = evidence_for(trial, *separator, marks);
        if (is_stronger(evidence, best)) {
            best = evidence;
            chosen = *separator;
        }
    }
    if (blanks_win(evidence_for(trial, ' ', marks), best) && !is_one_column(trial))
        return ' ';
    return chosen;
}
