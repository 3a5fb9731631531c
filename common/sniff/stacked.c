#include "sniff/guesses.h"

#include <ctype.h>

#include "base/names.h"
#include "unit/units.h"

static Text line_of_record(const Sample *sample, size_t record)
{
    Text rest = text_after(sample->original, sample->records[record].start);
    return text_cut_line(&rest);
}

// Words alone: not a ruled line, and no "Well: A-1".
static bool may_hold_names(const Sample *sample, size_t record)
{
    Text line = line_of_record(sample, record);
    if (sample->records[record].numbers || text_has_any(line, ":="))
        return false;
    for (size_t i = 0; i < line.length; i++)
        if (isalpha((unsigned char)line.bytes[i]))
            return true;
    return false;
}

static Text without_hash(Text line)
{
    return text_trim(text_starts(line, "#") ? text_after(line, 1) : line);
}

// Prose has one blank between its words, and names that stand over columns have more.
static bool is_laid_out(Text line)
{
    Text words = without_hash(line);
    size_t gaps = 0, wide_gaps = 0;
    for (size_t i = 1; i + 1 < words.length; i++) {
        if (!is_blank(words.bytes[i]) || is_blank(words.bytes[i - 1]))
            continue;
        gaps++;
        if (words.bytes[i] == '\t' || is_blank(words.bytes[i + 1]))
            wide_gaps++;
    }
    return wide_gaps && 2 * wide_gaps >= gaps;
}

static bool repeats_a_name(const Sample *sample, size_t record)
{
    Names names = {0};
    for (size_t field = 0; field < sample->records[record].width; field++)
        if (sample_cell(sample, record, field).length)
            names_add(&names, sample_cell(sample, record, field));
    bool repeats = names.count < sample->records[record].filled;
    names_free(&names);
    return repeats;
}

static bool is_mostly_units(const Sample *sample, size_t record)
{
    size_t units = 0;
    for (size_t field = 0; field < sample->records[record].width; field++) {
        Text cell = sample_cell(sample, record, field);
        if (unit_is_known(field ? cell : without_hash(cell)))
            units++;
    }
    return 2 * units > sample->width;
}

static bool continues_the_line_above(const Sample *sample, size_t header, char separator)
{
    if (header == 0)
        return false;
    const SampleRecord *lower = &sample->records[header], *upper = lower - 1;
    if (lower->after_gap || upper->comment != lower->comment || upper->filled < 2 ||
        !may_hold_names(sample, header - 1))
        return false;
    if (upper->width == lower->width && lower->comment && is_mostly_units(sample, header))
        return true;
    if (separator == ' ')
        return is_laid_out(line_of_record(sample, header - 1));
    // A spreadsheet's merged cells: Rain and Wind, each above its own min and max.
    return upper->width == lower->width && (lower->comment || repeats_a_name(sample, header));
}

// A unit is known, or short, or has a sign in it, or is a plural such as "dollars".
static bool is_plain_word(Text cell)
{
    enum { LONGEST_SYMBOL = 4 }; // mmHg, kcal
    static const char *const measures = "count|number|ratio|index|score|tonne|dollar|litre|liter";
    if (text_is_any_of(cell, "date|time|mean|avg|max|sum|low|high|rate|size|temp"))
        return true;
    if (cell.length <= LONGEST_SYMBOL || unit_is_known(cell) || !unit_is_stated(cell) ||
        tolower((unsigned char)cell.bytes[cell.length - 1]) == 's' ||
        text_is_any_of(cell, measures))
        return false;
    for (size_t i = 0; i < cell.length; i++)
        if (!isalpha((unsigned char)cell.bytes[i]))
            return false;
    return true;
}

static bool is_names_not_units(const Sample *sample, size_t record)
{
    size_t cells = 0, plain_words = 0;
    for (size_t field = 0; field < sample->records[record].width; field++) {
        Text cell = sample_cell(sample, record, field);
        if (!cell.length || !sample_holds_numbers(sample, record + 1, field))
            continue;
        if (unit_is_known(cell))
            return false;
        cells++;
        if (is_plain_word(cell))
            plain_words++;
    }
    return 2 * plain_words > cells;
}

// Neither need have as many words as there are columns, and so neither is taken for the header.
static bool has_two_laid_out_comments(const Sample *sample, size_t data)
{
    if (data < 2)
        return false;
    for (size_t record = data - 2; record < data; record++)
        if (!sample->records[record].comment || !may_hold_names(sample, record) ||
            !is_laid_out(line_of_record(sample, record)))
            return false;
    return true;
}

size_t last_stacked_line(const Sample *sample, const Heading *heading, char separator)
{
    if (heading->header == NO_RECORD)
        return has_two_laid_out_comments(sample, heading->data) ? heading->data - 1 : NO_RECORD;
    bool stacked = continues_the_line_above(sample, heading->header, separator);
    size_t last = heading->header;
    if (heading->units != NO_RECORD) {
        last = heading->units;
        if (is_names_not_units(sample, last))
            stacked = true;
        // A logger may write a third line, such as Avg,Max,Smp.
        while (is_units_row(sample, last + 1) && sample->records[last + 1].words > 1 &&
               !is_all_dashes(sample, last + 1)) {
            last++;
            stacked = true;
        }
    }
    return stacked ? last : NO_RECORD;
}
