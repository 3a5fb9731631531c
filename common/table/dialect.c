#include "table/dialect.h"

#include "base/memory.h"
#include "header/vocabulary.h"
#include "table/codes.h"
#include "table/foreign.h"
#include "table/header.h"
#include "table/limits.h"
#include "table/record.h"

enum {
    SAMPLE_RECORDS = 1000,
    SAMPLE_BYTES = 512 << 10, // unless that is fewer lines than FEWEST_LINES
    FEWEST_LINES = 32,
    LIVE_PATIENCE = 200, // milliseconds
};

typedef struct {
    Dialect *dialect;
    Source *source;
    const TableOptions *options;
    const Context *context;
    const MarkRules *rules;
    const Marks *marks; // the general ones, for the guesses that come before the names
    Buffer read;
    Text text; // the whole lines of `read` that make the sample
    Sample sample;
    Heading heading;
} Survey;

// Whether a stream that has paused has shown enough. Only a row can tell the decimal mark.
static bool shows_enough(const Survey *survey, size_t lines)
{
    Text text = {survey->read.bytes, survey->text.length};
    return lines > 1 ||
           (lines == 1 && text.bytes[0] != '#' && !text_starts(text, "sep=") &&
            (survey->options->names || !text_has_any(text, ";|\t")) &&
            (survey->options->names || text_has_any(text, ",") || !text_has_any(text, " ")));
}

// The sample is cut by content, never by what a read returned, unless the stream is live.
static bool read_lines(Survey *survey, size_t wanted, Error *error)
{
    Buffer *read = &survey->read;
    size_t lines = 0, at = 0;
    read->length = survey->text.length = 0;
    while (lines < wanted && (survey->text.length < SAMPLE_BYTES || lines < FEWEST_LINES) &&
           at <= LONGEST_RECORD) {
        at += at < read->length ? strcspn(buffer_string(read) + at, "\r\n") : 0;
        bool paused = at + 1 >= read->length && survey->options->live &&
                      source_is_idle(survey->source, LIVE_PATIENCE);
        bool ended = source_at_end(survey->source);
        if (at + 1 < read->length ||
            (at < read->length && (read->bytes[at] == '\n' || ended || paused))) {
            bool ends_line = is_break(read->bytes[at]);
            at += text_starts(text_after(buffer_text(read), at), "\r\n") ? 2 : 1;
            lines += ends_line;
            survey->text.length = ends_line ? at : survey->text.length;
        } else if (ended || (paused && shows_enough(survey, lines))) {
            break;
        } else if (!source_read(survey->source, read, 1 << 16, error)) {
            return false;
        }
    }
    if (source_at_end(survey->source) && at >= read->length && survey->text.length < read->length) {
        *buffer_reserve(read, 1) = '\n'; // for the sample alone: it is not given back
        survey->text.length = read->length + 1;
    }
    survey->text.bytes = buffer_text(read).bytes;
    if (!lines && at > LONGEST_RECORD)
        return fail(error, "%s:%zu: the record is longer than the limit of 16 MiB",
                    survey->source->name, survey->dialect->first_line);
    return true;
}

static void pass_over(Survey *survey, size_t bytes)
{
    survey->dialect->first_line += text_count_lines((Text){survey->text.bytes, bytes});
    survey->text = text_after(survey->text, bytes);
}

static void give_back_the_rest(Survey *survey)
{
    Text read = buffer_text(&survey->read);
    source_unread(
        survey->source,
        text_after(read, smaller((size_t)(survey->text.bytes - read.bytes), read.length)));
}

static bool skip_lines(Survey *survey, size_t count, Error *error)
{
    while (survey->dialect->first_line <= count && !source_at_end(survey->source)) {
        if (!read_lines(survey, smaller(count + 1 - survey->dialect->first_line, SAMPLE_RECORDS),
                        error))
            return false;
        if (!refuse_failure_among(survey->text, error))
            return false;
        pass_over(survey, survey->text.length);
        give_back_the_rest(survey);
    }
    return true;
}

// Takes Excel's "sep=;" line if there is one.
static char declared_separator(Survey *survey)
{
    Text rest = survey->text, line = text_cut_line(&rest);
    line = text_after(line, text_starts(line, "\""));
    if (!text_starts(line, "sep=") || line.length < 5 || !strchr(",;\t| ", line.bytes[4]))
        return 0;
    context_note(survey->context, "%s: skipped Excel's sep= line", survey->source->name);
    pass_over(survey, survey->text.length - rest.length);
    return line.bytes[4];
}

static char decimal_mark(const Survey *survey)
{
    const Sample *sample = &survey->sample;
    if (survey->options->decimal)
        return survey->options->decimal == DECIMAL_COMMA ? ',' : '.';
    if (survey->dialect->separator == ',' || survey->heading.data >= sample->count)
        return '.';
    size_t points = 0, commas = 0;
    for (size_t i = sample->records[survey->heading.data].first; i < sample->cell_count; i++) {
        points += sample->kinds[i] == CELL_POINT;
        commas += sample->kinds[i] == CELL_COMMA;
    }
    return commas > points ? ',' : '.';
}

// One 1,234.5 shows what 1,234 means.
static bool shows_grouping(const Survey *survey)
{
    const Sample *sample = &survey->sample;
    CellKind settled = survey->dialect->point == '.' ? CELL_POINT : CELL_COMMA;
    for (size_t i = 0; i < sample->cell_count; i++)
        if (sample->kinds[i] == settled && text_has_any(sample->cells[i], ",") &&
            text_has_any(sample->cells[i], "."))
            return true;
    return false;
}

static CellKind kind_in_column(const Survey *survey, size_t record, size_t field,
                               const Column *column)
{
    if (column->marks == survey->marks)
        return sample_kind(&survey->sample, record, field);
    return cell_kind(column->marks, sample_cell(&survey->sample, record, field));
}

// Different values are counted, so that no run of one stray word outvotes the numbers.
static void tell_type(const Survey *survey, size_t field, Column *column)
{
    const Sample *sample = &survey->sample;
    const SampleRecord *header =
        survey->heading.header == NO_RECORD ? NULL : &sample->records[survey->heading.header];
    Names words = {0}, numbers = {0};
    size_t values = 0;
    for (size_t i = survey->heading.data; i < sample->count; i++) {
        Text cell = sample_cell(sample, i, field);
        if (kind_in_column(survey, i, field, column) == CELL_WORD &&
            !(header && text_equal(cell, column->name))) {
            names_add(&words, cell);
            values++;
        }
    }
    for (size_t i = survey->heading.data; i < sample->count && numbers.count < words.count; i++) {
        if (cell_is_number(kind_in_column(survey, i, field, column))) {
            names_add(&numbers, sample_cell(sample, i, field));
            values++;
        }
    }
    size_t different = words.count + numbers.count;
    column->is_text = words.count > numbers.count;
    column->is_identifier = column->is_text && values > 50 && 10 * different >= 9 * values;
    column->is_one_word = column->is_text && different == 1;
    if (column->is_text)
        column->doubtful_mark = mark_like_labels(&words, column->marks);
    names_free(&words);
    names_free(&numbers);
}

static void add_column(Dialect *dialect, Text name)
{
    APPEND(dialect->columns, dialect->width, (Column){.name = {text_copy(name), name.length}});
}

static bool is_empty_below(const Survey *survey, size_t field)
{
    for (size_t i = survey->heading.data; i < survey->sample.count; i++)
        if (survey->sample.records[i].width == survey->sample.width &&
            sample_cell(&survey->sample, i, field).length)
            return false;
    return true;
}

static void name_columns(Survey *survey)
{
    Dialect *dialect = survey->dialect;
    const Heading *heading = &survey->heading;
    bool headed = heading->header != NO_RECORD;
    size_t width = headed ? heading_width(heading, &survey->sample) : survey->sample.width;
    dialect->widest = survey->options->design ? width : larger(width, survey->sample.width);
    for (Text rest = text_of(survey->options->names ? survey->options->names : ""); rest.length;)
        add_column(dialect, text_trim(text_cut(&rest, ',')));
    dialect->widest = larger(dialect->widest, dialect->width);
    if (dialect->width)
        return;
    while (width > 1 && !(headed && heading_name(heading, &survey->sample, width - 1).length) &&
           is_empty_below(survey, width - 1))
        width--;
    for (size_t field = 0; field < width; field++) {
        char *numbered = string_printf("c%zu", field + 1);
        add_column(dialect,
                   headed ? heading_name(heading, &survey->sample, field) : text_of(numbered));
        free(numbered);
    }
}

void repeats_join(Buffer *joined, Text field)
{
    if (!field.length)
        return;
    buffer_put(joined, text_after(field, text_starts(field, BYTE_ORDER_MARK) ? 3 : 0));
    buffer_put_char(joined, '\0');
}

static void remember_repeat(Repeats *repeats, Buffer *joined)
{
    Text first = text_cut(&(Text){joined->bytes, joined->length}, '\0');
    if (first.length) {
        repeats->lengths[(unsigned char)first.bytes[0]] |= 1ULL << first.length % 64;
        names_add(&repeats->openers, first);
        names_add(&repeats->records, buffer_text(joined));
    }
    buffer_free(joined);
}

static void remember_repeats(Survey *survey)
{
    Dialect *dialect = survey->dialect;
    Buffer joined = {0};
    for (size_t i = 0; i < survey->heading.data; i++) {
        for (size_t field = 0; field < survey->sample.records[i].width; field++)
            repeats_join(&joined, sample_cell(&survey->sample, i, field));
        remember_repeat(&dialect->repeats, &joined);
    }
    for (size_t field = 0; survey->options->names && field < dialect->width; field++)
        repeats_join(&joined, dialect->columns[field].name);
    remember_repeat(&dialect->repeats, &joined);
    dialect->repeats.lengths[(unsigned char)BYTE_ORDER_MARK[0]] = UINT64_MAX;
}

static size_t line_of(const Survey *survey, size_t record)
{
    size_t start = record < survey->sample.count ? survey->sample.records[record].start : 0;
    return survey->dialect->first_line + text_count_lines((Text){survey->text.bytes, start});
}

static void note_what_is_skipped(const Survey *survey)
{
    const Heading *heading = &survey->heading;
    const char *name = survey->source->name;
    if (heading->titles)
        context_note(survey->context, "%s: skipped %zu line%s above the table", name,
                     heading->titles, plural(heading->titles));
    if (heading->units != NO_RECORD)
        context_note(survey->context, "%s:%zu: skipped a row of units", name,
                     line_of(survey, heading->units));
    if (heading->header == NO_RECORD && !survey->options->names && !survey->options->no_header)
        context_note(survey->context, "%s: no header, so the columns are c1 to c%zu", name,
                     survey->dialect->width);
}

static bool find_heading(Survey *survey, Error *error)
{
    const TableOptions *options = survey->options;
    Dialect *dialect = survey->dialect;
    sample_take(&survey->sample, survey->text, dialect->separator, survey->marks,
                options->design ? 1 : SAMPLE_RECORDS);
    if (!survey->sample.count &&
        record_find(survey->text, dialect->separator).state == RECORD_OPEN_QUOTE)
        return fail(error, "%s:%zu: a quote opens here and never closes", dialect->name,
                    dialect->first_line);
    if (!survey->sample.count && (!options->names || options->header))
        return fail(error, "%s: the input is empty", dialect->name);
    if (options->design) {
        survey->heading = (Heading){.units = NO_RECORD, .data = 1};
    } else if (!heading_find(&survey->heading, &survey->sample, options, dialect->separator,
                             error)) {
        error_prefix(error, "%s:%zu: ", dialect->name, line_of(survey, survey->heading.titles));
        return false;
    }
    return true;
}

// A design that has a recipe has had its marks applied already.
static void give_columns_their_marks(const Survey *survey)
{
    static const Marks no_marks = {0};
    Dialect *dialect = survey->dialect;
    bool has_recipe = false;
    for (size_t field = 0; field < dialect->width; field++)
        has_recipe = has_recipe || header_recipe(dialect->columns[field].name).length > 0;
    for (size_t field = 0; field < dialect->width; field++) {
        Column *column = &dialect->columns[field];
        column->marks = has_recipe ? &no_marks : marks_of_column(survey->rules, column->name);
    }
}

static bool run_survey(Survey *survey, Error *error)
{
    const TableOptions *options = survey->options;
    Dialect *dialect = survey->dialect;
    if (!table_options_separator(options, &dialect->separator, error) ||
        (options->skip != FIND_THE_HEADER && !skip_lines(survey, options->skip, error)) ||
        !read_lines(survey, SAMPLE_RECORDS, error))
        return false;
    pass_over(survey, text_starts(survey->text, BYTE_ORDER_MARK) ? 3 : 0);
    if (!refuse_foreign_format(survey->text, dialect->name, error))
        return false;
    int declared = options->design ? ',' : declared_separator(survey);
    if (!dialect->separator)
        dialect->separator =
            (char)(declared ? declared : sample_guess_separator(survey->text, survey->marks));
    if (!find_heading(survey, error))
        return false;

    name_columns(survey);
    if (dialect->widest > MOST_COLUMNS)
        return fail(error,
                    "%s: the table has more than the limit of 16,384 columns\nPick some with cut.",
                    dialect->name);
    give_columns_their_marks(survey);
    for (size_t field = 0; field < dialect->width; field++) {
        tell_type(survey, field, &dialect->columns[field]);
        if (survey->heading.units != NO_RECORD)
            dialect->columns[field].unit =
                text_copy(sample_cell(&survey->sample, survey->heading.units, field));
    }
    dialect->point = decimal_mark(survey);
    dialect->groups_thousands = options->decimal || shows_grouping(survey);
    remember_repeats(survey);
    note_what_is_skipped(survey);
    if (survey->heading.data)
        pass_over(survey, survey->sample.records[survey->heading.data - 1].end);
    give_back_the_rest(survey);
    return true;
}

bool dialect_find(Dialect *dialect, Source *source, const TableOptions *options,
                  const MarkRules *rules, const Context *context, Error *error)
{
    *dialect = (Dialect){.name = source->name, .first_line = 1};
    Survey survey = {.dialect = dialect,
                     .source = source,
                     .options = options,
                     .context = context,
                     .rules = rules,
                     .marks = &rules->general};
    bool ok = run_survey(&survey, error);
    sample_free(&survey.sample);
    buffer_free(&survey.read);
    return ok;
}

void dialect_free(Dialect *dialect)
{
    for (size_t i = 0; i < dialect->width; i++) {
        free((char *)dialect->columns[i].name.bytes);
        free(dialect->columns[i].unit);
    }
    free(dialect->columns);
    names_free(&dialect->repeats.records);
    names_free(&dialect->repeats.openers);
}
