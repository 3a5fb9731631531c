#include "sniff/header.h"

#include "base/memory.h"
#include "number/number.h"

// Without the empty fields at its end.
static size_t used_width(const Sample *sample, size_t record)
{
    size_t width = sample->records[record].width;
    while (width && !sample_cell(sample, record, width - 1).length)
        width--;
    return width;
}

static size_t widest_use(const Sample *sample)
{
    size_t widest = 0;
    for (size_t i = 0; i < sample->count; i++)
        if (!sample->records[i].comment && sample->records[i].width == sample->width)
            widest = larger(widest, used_width(sample, i));
    return widest;
}

// Among the rows of the commonest width from `first` on.
static bool holds_numbers(const Sample *sample, size_t first, size_t field)
{
    size_t numbers = 0, words = 0;
    for (size_t i = first; i < sample->count; i++) {
        CellKind kind = sample->records[i].width == sample->width ? sample_kind(sample, i, field)
                                                                  : CELL_MISSING;
        numbers += cell_is_number(kind);
        words += kind == CELL_WORD;
    }
    return numbers && numbers >= words;
}

static bool has_word_above_numbers(const Sample *sample, size_t record)
{
    for (size_t field = 0; field < sample->records[record].width; field++)
        if (sample_kind(sample, record, field) == CELL_WORD &&
            holds_numbers(sample, record + 1, field))
            return true;
    return false;
}

// pandas names unnamed columns 0,1,2.
static bool counts_up(const Sample *sample, size_t record)
{
    size_t first = !sample_cell(sample, record, 0).length, width = used_width(sample, record);
    for (size_t field = first; field < width; field++)
        if (!text_is(sample_cell(sample, record, field), SHOWN_NUMBER((double)(field - first))))
            return false;
    return width - first > 1;
}

static bool has_row_names(const Sample *sample, size_t record, char separator)
{
    // Between commas the spare field could be a decimal one, unless it is quoted as R has it.
    if (sample->records[record].width + 1 != sample->width || record + 1 == sample->count ||
        !(is_blank(separator) || sample->records[record + 1].opens_quoted))
        return false;
    double previous = -1, value;
    for (size_t i = record + 1; i < sample->count; i++) {
        if (sample_kind(sample, i, 0) != CELL_INTEGER ||
            !number_read(sample_cell(sample, i, 0), '.', &value) || value <= previous)
            return false;
        previous = value;
    }
    return text_is(sample_cell(sample, record + 1, 0), "1");
}

// The first of two rows in succession that have numbers and are mostly filled.
static size_t first_solid_row(const Sample *sample, size_t used)
{
    for (size_t i = 0; i < sample->count; i++) {
        const SampleRecord *record = &sample->records[i];
        if (!record->comment && record->numbers && record->width == sample->width &&
            2 * record->filled > used && (i + 1 == sample->count || record[1].numbers))
            return i;
    }
    return sample->count;
}

// At once, or after a row of units.
static bool numbers_follow(const Sample *sample, size_t record)
{
    for (size_t i = record + 1;
         i < smaller(record + 3, sample->count) && !sample->records[i].after_gap; i++)
        if (sample->records[i].numbers)
            return true;
    return false;
}

// The fullest row of text above the data. Of equals the first, unless a gap sets it apart.
static size_t likeliest_header(const Sample *sample, char separator)
{
    size_t used = widest_use(sample), solid = first_solid_row(sample, used);
    size_t best = NO_RECORD, most_filled = 0;
    for (size_t i = 0; i < solid; i++) {
        const SampleRecord *record = &sample->records[i];
        size_t width = record->width + has_row_names(sample, i, separator);
        size_t filled = record->filled + (width - record->width) +
                        (record->filled + 1 == used && !sample_cell(sample, i, 0).length);
        if (record->comment || record->numbers || width < used ||
            used_width(sample, i) > sample->width || 2 * filled <= used)
            continue;
        bool set_apart = filled == most_filled && record->after_gap && numbers_follow(sample, i);
        if (filled > most_filled || set_apart) {
            best = i;
            most_filled = filled;
        }
    }
    return best;
}

static size_t first_full_record(const Sample *sample)
{
    size_t used = widest_use(sample), first = 0;
    while (first + 1 < sample->count &&
           (sample->records[first].comment || sample->records[first].width < used ||
            (sample->records[first].filled == 1 && used > 1 && !sample->records[first].numbers)))
        first++;
    return first;
}

// 1 where a comment's "#" has become a field of its own.
static size_t hash_fields(const Sample *sample, size_t record)
{
    return sample->records[record].comment && text_is(sample_cell(sample, record, 0), "#") &&
           sample->records[record].width > sample->width;
}

static bool is_commented_header(const Sample *sample, size_t record)
{
    return sample->records[record].comment &&
           sample->records[record].width - hash_fields(sample, record) == sample->width;
}

static bool is_any_of(Text cell, const char *words)
{
    for (Text rest = text_of(words); rest.length;)
        if (text_equal_ignoring_case(cell, text_cut(&rest, '|')))
            return true;
    return false;
}

// Such as <0.1, #DIV/0! or 9a; but 1/s and 10^3 are units.
static bool is_failed_value(Text cell)
{
    return strchr("<>#*", cell.bytes[0]) ||
           (is_digit(cell.bytes[0]) && !text_has_any(cell, "/^") && cell.length < 4) ||
           is_any_of(cell, "inf|-inf|infinity|nd|n/d|n.d.|bdl|missing|error|unknown");
}

// Above numbers it needs units. Above text it needs nothing, unless two units speak for it.
static bool has_the_look_of_units(const Sample *sample, size_t record)
{
    size_t units = 0, labels = 0;
    for (size_t field = 0; field < sample->records[record].width; field++) {
        Text cell = sample_cell(sample, record, field);
        bool numeric = holds_numbers(sample, record + 1, field);
        if (sample_kind(sample, record, field) != CELL_WORD || is_any_of(cell, "-|--|[]|()|[-]"))
            continue;
        if (numeric && is_failed_value(cell))
            return false;
        units += numeric;
        labels += !numeric && !strchr("[(", cell.bytes[0]) &&
                  !is_any_of(cell, "unit|units|unitless|none|text|string|name");
    }
    return units > (labels ? 1 : 0);
}

static bool is_units_row(const Sample *sample, size_t record)
{
    if (record + 1 >= sample->count || sample->records[record].numbers ||
        sample->records[record].width > sample->width || !has_the_look_of_units(sample, record))
        return false;
    // A label that comes again below shows that this is data with a stray word.
    for (size_t field = 0; field < sample->records[record].width; field++)
        for (size_t i = record + 1;
             sample_kind(sample, record, field) == CELL_WORD && i < sample->count; i++)
            if (sample->records[i].numbers &&
                text_equal(sample_cell(sample, i, field), sample_cell(sample, record, field)))
                return false;
    return true;
}

// Above rows without a header, a line of another width may well be that header, misread.
static bool refuse_titles(Heading *heading, const Sample *sample, size_t first, Error *error)
{
    size_t title = first;
    while (title && sample->records[title - 1].comment)
        title--;
    if (!title)
        return true;
    heading->titles = --title;
    return fail(error,
                "this line has %zu field%s, but the rows below have %zu, and no header\n"
                "If it is a title, skip it with --skip N. If it is the header, mend the rows, or "
                "name the separator with -d (for decimal commas: -d ';').",
                sample->records[title].width, plural(sample->records[title].width), sample->width);
}

// Decides on a first row that has numbers in it.
static bool judge_first_row(Heading *heading, const Sample *sample, size_t first, Error *error)
{
    const SampleRecord *record = &sample->records[first];
    if (!record->numbers || has_word_above_numbers(sample, first)) {
        heading->header = first;
        return true;
    }
    if (first && is_commented_header(sample, first - 1)) {
        heading->header = heading->titles = first - 1;
        return true;
    }
    if (!refuse_titles(heading, sample, first, error))
        return false;
    if (record->words || counts_up(sample, first))
        return fail(error, "cannot tell whether this row is a header or data\n"
                           "Say which with --header or --no-header.");
    return true;
}

bool heading_find(Heading *heading, const Sample *sample, const TableOptions *options,
                  char separator, Error *error)
{
    *heading = (Heading){.header = NO_RECORD, .units = NO_RECORD};
    bool searching = options->skip == FIND_THE_HEADER;
    if (options->no_header || (options->names && !options->header)) {
        while (searching && heading->titles < sample->count &&
               sample->records[heading->titles].comment)
            heading->titles++;
        heading->data = heading->titles;
        return true;
    }
    size_t first = searching ? likeliest_header(sample, separator) : 0;
    heading->titles = first = first == NO_RECORD ? first_full_record(sample) : first;
    if (options->header)
        heading->header = first;
    else if (!judge_first_row(heading, sample, first, error))
        return false;
    heading->data = heading->header == NO_RECORD ? first : heading->header + 1;
    if (heading->header == NO_RECORD)
        return true;
    heading->row_names = has_row_names(sample, heading->header, separator);
    if (is_units_row(sample, heading->data))
        heading->units = heading->data++;
    return true;
}

size_t heading_width(const Heading *heading, const Sample *sample)
{
    return sample->records[heading->header].width + heading->row_names -
           hash_fields(sample, heading->header);
}

Text heading_name(const Heading *heading, const Sample *sample, size_t field)
{
    if (heading->row_names && field-- == 0)
        return text_of("");
    Text name = sample_cell(sample, heading->header, field + hash_fields(sample, heading->header));
    bool commented = sample->records[heading->header].comment && field == 0;
    return commented && text_starts(name, "#") ? text_trim(text_after(name, 1)) : name;
}
