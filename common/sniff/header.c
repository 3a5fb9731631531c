#include "sniff/header.h"

#include "base/memory.h"
#include "base/names.h"
#include "number/number.h"
#include "sniff/guesses.h"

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

static bool has_word_above_numbers(const Sample *sample, size_t record)
{
    for (size_t field = 0; field < sample->records[record].width; field++)
        if (sample_kind(sample, record, field) == CELL_WORD &&
            sample_holds_numbers(sample, record + 1, field))
            return true;
    return false;
}

// pandas names unnamed columns 0,1,2.
static bool counts_up(const Sample *sample, size_t record)
{
    size_t first = sample_cell(sample, record, 0).length ? 0 : 1; // its index has no name
    size_t width = used_width(sample, record);
    for (size_t field = first; field < width; field++)
        if (!text_is(sample_cell(sample, record, field), SHOWN_NUMBER((double)(field - first))))
            return false;
    return width - first > 1;
}

// Whether all its numbers go by one step, as years or wavelengths do. Three years are evidence
// enough.
static bool is_scale(const Sample *sample, size_t record)
{
    enum { FEWEST = 6, FEWEST_YEARS = 3, FIRST_YEAR = 1800, LAST_YEAR = 2200 };
    const double most_unevenness = 0.1;
    double last = NAN, step = NAN, value;
    size_t count = 0;
    for (size_t field = 0; field < sample->records[record].width; field++) {
        if (!number_read(sample_cell(sample, record, field), '.', &value))
            continue;
        if (++count == 2)
            step = value - last;
        if (count >= 2 && !(fabs(value - last - step) < most_unevenness * fabs(step)))
            return false;
        last = value;
    }
    bool are_years = fabs(step) == 1 && last >= FIRST_YEAR && last <= LAST_YEAR;
    return count >= (are_years ? FEWEST_YEARS : FEWEST);
}

static bool is_only_scale(const Sample *sample, size_t record)
{
    for (size_t i = record; i < sample->count; i++)
        if (is_scale(sample, i) != (i == record))
            return false;
    return record + 1 < sample->count;
}

// What the first field holds in the rows below a record, as far as they keep the table's width.
typedef struct {
    bool may_name_rows; // whole numbers or words, and none twice
    bool has_words, counts_from_one;
    bool fills_last_field; // else the spare field comes of a separator at the end of each line
} FirstField;

static FirstField first_field_below(const Sample *sample, size_t record)
{
    FirstField field = {.may_name_rows = true, .counts_from_one = true};
    Names seen = {0};
    for (size_t i = record + 1; i < sample->count; i++) {
        if (sample->records[i].width != sample->width || !field.may_name_rows)
            break;
        Text cell = sample_cell(sample, i, 0);
        CellKind kind = sample_kind(sample, i, 0);
        bool is_fraction = kind == CELL_POINT || kind == CELL_COMMA || kind == CELL_EITHER;
        // R tells its copies of row 7 apart as "7.1" and "7.2".
        if (!cell.length || (is_fraction && !sample->records[i].opens_quoted) ||
            names_find(&seen, cell) != NOT_FOUND)
            field.may_name_rows = false;
        names_add(&seen, cell);
        if (kind == CELL_WORD)
            field.has_words = true;
        if (!text_is(cell, SHOWN_NUMBER((double)(i - record))))
            field.counts_from_one = false;
        if (sample_cell(sample, i, sample->width - 1).length)
            field.fills_last_field = true;
    }
    names_free(&seen);
    return field;
}

static bool has_row_names(const Sample *sample, size_t record, char separator)
{
    const SampleRecord *header = &sample->records[record];
    if (header->comment || header->width + 1 != sample->width || record + 1 == sample->count)
        return false;
    // Above the true header, such a line is a title.
    if (!header[1].numbers && has_word_above_numbers(sample, record + 1))
        return false;
    FirstField field = first_field_below(sample, record);
    if (!field.may_name_rows || !field.fills_last_field)
        return false;
    if (header[1].opens_quoted)
        return true;
    // A lone name may be a title, and between commas the spare field may be a decimal one.
    if (header->width == 1)
        return field.counts_from_one && separator != ',';
    return separator != ',' || field.has_words || field.counts_from_one;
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
    size_t end = smaller(record + 3, sample->count);
    for (size_t i = record + 1; i < end; i++) {
        if (sample->records[i].after_gap)
            return false;
        if (sample->records[i].numbers)
            return true;
    }
    return false;
}

// The fullest row of text above the data. Of equals the first, unless a gap sets it apart.
static size_t likeliest_header(const Sample *sample, char separator)
{
    size_t used = widest_use(sample), solid = first_solid_row(sample, used);
    size_t best = NO_RECORD, most_filled = 0;
    for (size_t i = 0; i < solid; i++) {
        const SampleRecord *record = &sample->records[i];
        size_t width = record->width, filled = record->filled;
        // A header leaves out the name of the row names, as R does, or leaves it empty, as pandas
        // does.
        if (has_row_names(sample, i, separator)) {
            width++;
            filled++;
        }
        if (record->filled + 1 == used && !sample_cell(sample, i, 0).length)
            filled++;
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

static bool is_title(const SampleRecord *record, size_t used)
{
    if (record->comment || record->width < used)
        return true;
    return record->filled == 1 && used > 1 && !record->numbers; // as a spreadsheet pads it
}

static size_t first_full_record(const Sample *sample)
{
    size_t used = widest_use(sample), first = 0;
    while (first + 1 < sample->count && is_title(&sample->records[first], used))
        first++;
    return first;
}

// 1 where a comment's "#" has become a field of its own.
static size_t hash_fields(const Sample *sample, size_t record)
{
    const SampleRecord *line = &sample->records[record];
    if (line->comment && line->width > sample->width &&
        text_is(sample_cell(sample, record, 0), "#"))
        return 1;
    return 0;
}

static bool is_commented_header(const Sample *sample, size_t record)
{
    const SampleRecord *line = &sample->records[record];
    if (!line->comment || line->width - hash_fields(sample, record) != sample->width)
        return false;
    // A "#" that stands above a column is its name only if that column numbers the rows.
    if (!hash_fields(sample, record) && text_is(sample_cell(sample, record, 0), "#"))
        return first_field_below(sample, record).may_name_rows;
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
    title--;
    heading->titles = title;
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
    if (!record->numbers || has_word_above_numbers(sample, first) ||
        (record->words && is_only_scale(sample, first))) {
        heading->header = first;
        return true;
    }
    if (first && is_commented_header(sample, first - 1)) {
        heading->header = heading->titles = first - 1;
        return true;
    }
    if (!refuse_titles(heading, sample, first, error))
        return false;
    if (record->words || counts_up(sample, first) || is_only_scale(sample, first))
        return fail(error, "cannot tell whether this row is a header or data\n"
                           "Say which with --header or --no-header.");
    return true;
}

static size_t leading_comments(const Sample *sample)
{
    size_t count = 0;
    while (count < sample->count && sample->records[count].comment)
        count++;
    return count;
}

bool heading_find(Heading *heading, const Sample *sample, const TableOptions *options,
                  char separator, Error *error)
{
    *heading = (Heading){.header = NO_RECORD, .units = NO_RECORD};
    bool searching = options->skip == FIND_THE_HEADER;
    if (options->no_header || (options->names && !options->header)) {
        if (searching)
            heading->titles = leading_comments(sample);
        heading->data = heading->titles;
        return true;
    }
    size_t first = searching ? likeliest_header(sample, separator) : 0;
    if (first == NO_RECORD)
        first = first_full_record(sample);
    heading->titles = first;
    if (options->header)
        heading->header = first;
    else if (!judge_first_row(heading, sample, first, error))
        return false;
    heading->data = heading->header == NO_RECORD ? first : heading->header + 1;
    if (heading->header == NO_RECORD)
        return true;
    heading->row_names = has_row_names(sample, heading->header, separator);
    if (is_units_row(sample, heading->data)) {
        heading->units = heading->data++;
        bool is_short = sample->records[heading->units].width < sample->width;
        heading->units_are_placed = !is_short || (separator != ' ' && !heading->row_names);
    }
    return true;
}

size_t heading_width(const Heading *heading, const Sample *sample)
{
    size_t named = sample->records[heading->header].width - hash_fields(sample, heading->header);
    return heading->row_names ? named + 1 : named;
}

Text heading_name(const Heading *heading, const Sample *sample, size_t field)
{
    if (heading->row_names) {
        if (field == 0)
            return text_of("");
        field--;
    }
    Text name = sample_cell(sample, heading->header, field + hash_fields(sample, heading->header));
    bool commented = sample->records[heading->header].comment && field == 0;
    return commented && text_starts(name, "#") ? text_trim(text_after(name, 1)) : name;
}
