#include "sniff/sniff.h"

#include "base/memory.h"
#include "csv/failure.h"
#include "csv/limits.h"
#include "csv/record.h"
#include "header/vocabulary.h"
#include "sniff/foreign.h"
#include "sniff/header.h"
#include "sniff/types.h"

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
    const MissingMarks *marks; // the general ones, for the guesses that come before the names
    Buffer read;
    Text text; // the whole lines of `read` that make the sample
    Sample sample;
    Heading heading;
} Sniffer;

// Whether a stream that has paused has shown enough. Only a row can tell the decimal mark.
static bool shows_enough(const Sniffer *sniffer, size_t lines)
{
    Text text = {sniffer->read.bytes, sniffer->text.length};
    return lines > 1 ||
           (lines == 1 && text.bytes[0] != '#' && !text_starts(text, "sep=") &&
            (sniffer->options->names || !text_has_any(text, ";|\t")) &&
            (sniffer->options->names || text_has_any(text, ",") || !text_has_any(text, " ")));
}

// The sample is cut by content, never by what a read returned, unless the stream is live.
static bool read_lines(Sniffer *sniffer, size_t wanted, Error *error)
{
    Buffer *read = &sniffer->read;
    size_t lines = 0, at = 0;
    read->length = sniffer->text.length = 0;
    while (lines < wanted && (sniffer->text.length < SAMPLE_BYTES || lines < FEWEST_LINES) &&
           at <= LONGEST_RECORD) {
        at += at < read->length ? strcspn(buffer_string(read) + at, "\r\n") : 0;
        bool paused = at + 1 >= read->length && sniffer->options->live &&
                      source_is_idle(sniffer->source, LIVE_PATIENCE);
        bool ended = source_at_end(sniffer->source);
        if (at + 1 < read->length ||
            (at < read->length && (read->bytes[at] == '\n' || ended || paused))) {
            bool ends_line = is_break(read->bytes[at]);
            at += text_starts(text_after(buffer_text(read), at), "\r\n") ? 2 : 1;
            lines += ends_line;
            sniffer->text.length = ends_line ? at : sniffer->text.length;
        } else if (ended || (paused && shows_enough(sniffer, lines))) {
            break;
        } else if (!source_read(sniffer->source, read, 1 << 16, error)) {
            return false;
        }
    }
    if (source_at_end(sniffer->source) && at >= read->length &&
        sniffer->text.length < read->length) {
        *buffer_reserve(read, 1) = '\n'; // for the sample alone: it is not given back
        sniffer->text.length = read->length + 1;
    }
    sniffer->text.bytes = buffer_text(read).bytes;
    if (!lines && at > LONGEST_RECORD)
        return fail(error, "%s:%zu: the record is longer than the limit of 16 MiB",
                    sniffer->source->name, sniffer->dialect->first_line);
    return true;
}

static void pass_over(Sniffer *sniffer, size_t bytes)
{
    sniffer->dialect->first_line += text_count_lines((Text){sniffer->text.bytes, bytes});
    sniffer->text = text_after(sniffer->text, bytes);
}

static void give_back_the_rest(Sniffer *sniffer)
{
    Text read = buffer_text(&sniffer->read);
    source_unread(
        sniffer->source,
        text_after(read, smaller((size_t)(sniffer->text.bytes - read.bytes), read.length)));
}

static bool skip_lines(Sniffer *sniffer, size_t count, Error *error)
{
    while (sniffer->dialect->first_line <= count && !source_at_end(sniffer->source)) {
        if (!read_lines(sniffer, smaller(count + 1 - sniffer->dialect->first_line, SAMPLE_RECORDS),
                        error))
            return false;
        if (!refuse_failure_among(sniffer->text, error))
            return false;
        pass_over(sniffer, sniffer->text.length);
        give_back_the_rest(sniffer);
    }
    return true;
}

// Takes Excel's "sep=;" line if there is one.
static char declared_separator(Sniffer *sniffer)
{
    Text rest = sniffer->text, line = text_cut_line(&rest);
    line = text_after(line, text_starts(line, "\""));
    if (!text_starts(line, "sep=") || line.length < 5 || !strchr(",;\t| ", line.bytes[4]))
        return 0;
    context_note(sniffer->context, "%s: skipped Excel's sep= line", sniffer->source->name);
    pass_over(sniffer, sniffer->text.length - rest.length);
    return line.bytes[4];
}

static void add_column(Dialect *dialect, Text name)
{
    APPEND(dialect->columns, dialect->width, (Column){.name = {text_copy(name), name.length}});
}

static bool is_empty_below(const Sniffer *sniffer, size_t field)
{
    for (size_t i = sniffer->heading.data; i < sniffer->sample.count; i++)
        if (sniffer->sample.records[i].width == sniffer->sample.width &&
            sample_cell(&sniffer->sample, i, field).length)
            return false;
    return true;
}

static void name_columns(Sniffer *sniffer)
{
    Dialect *dialect = sniffer->dialect;
    const Heading *heading = &sniffer->heading;
    bool headed = heading->header != NO_RECORD;
    size_t width = headed ? heading_width(heading, &sniffer->sample) : sniffer->sample.width;
    dialect->widest = sniffer->options->design ? width : larger(width, sniffer->sample.width);
    for (Text rest = text_of(sniffer->options->names ? sniffer->options->names : ""); rest.length;)
        add_column(dialect, text_trim(text_cut(&rest, ',')));
    dialect->widest = larger(dialect->widest, dialect->width);
    if (dialect->width)
        return;
    while (width > 1 && !(headed && heading_name(heading, &sniffer->sample, width - 1).length) &&
           is_empty_below(sniffer, width - 1))
        width--;
    for (size_t field = 0; field < width; field++) {
        char *numbered = string_printf("c%zu", field + 1);
        add_column(dialect,
                   headed ? heading_name(heading, &sniffer->sample, field) : text_of(numbered));
        free(numbered);
    }
}

static void remember_repeats(Sniffer *sniffer)
{
    Dialect *dialect = sniffer->dialect;
    Buffer joined = {0};
    for (size_t i = 0; i < sniffer->heading.data; i++) {
        for (size_t field = 0; field < sniffer->sample.records[i].width; field++)
            repeats_join(&joined, sample_cell(&sniffer->sample, i, field));
        repeats_add(&dialect->repeats, &joined);
    }
    for (size_t field = 0; sniffer->options->names && field < dialect->width; field++)
        repeats_join(&joined, dialect->columns[field].name);
    repeats_add(&dialect->repeats, &joined);
}

static size_t line_of(const Sniffer *sniffer, size_t record)
{
    size_t start = record < sniffer->sample.count ? sniffer->sample.records[record].start : 0;
    return sniffer->dialect->first_line + text_count_lines((Text){sniffer->text.bytes, start});
}

static void note_what_is_skipped(const Sniffer *sniffer)
{
    const Heading *heading = &sniffer->heading;
    const char *name = sniffer->source->name;
    if (heading->titles)
        context_note(sniffer->context, "%s: skipped %zu line%s above the table", name,
                     heading->titles, plural(heading->titles));
    if (heading->units != NO_RECORD)
        context_note(sniffer->context, "%s:%zu: skipped a row of units", name,
                     line_of(sniffer, heading->units));
    if (heading->header == NO_RECORD && !sniffer->options->names && !sniffer->options->no_header)
        context_note(sniffer->context, "%s: no header, so the columns are c1 to c%zu", name,
                     sniffer->dialect->width);
}

static bool find_heading(Sniffer *sniffer, Error *error)
{
    const TableOptions *options = sniffer->options;
    Dialect *dialect = sniffer->dialect;
    sample_take(&sniffer->sample, sniffer->text, dialect->separator, sniffer->marks,
                options->design ? 1 : SAMPLE_RECORDS);
    if (!sniffer->sample.count &&
        record_find(sniffer->text, dialect->separator).state == RECORD_OPEN_QUOTE)
        return fail(error, "%s:%zu: a quote opens here and never closes", dialect->name,
                    dialect->first_line);
    if (!sniffer->sample.count && (!options->names || options->header))
        return fail(error, "%s: the input is empty", dialect->name);
    if (options->design) {
        sniffer->heading = (Heading){.units = NO_RECORD, .data = 1};
    } else if (!heading_find(&sniffer->heading, &sniffer->sample, options, dialect->separator,
                             error)) {
        error_prefix(error, "%s:%zu: ", dialect->name, line_of(sniffer, sniffer->heading.titles));
        return false;
    }
    return true;
}

// A design that has a recipe has had its marks applied already.
static void give_columns_their_marks(const Sniffer *sniffer)
{
    static const MissingMarks no_marks = {0};
    Dialect *dialect = sniffer->dialect;
    bool has_recipe = false;
    for (size_t field = 0; field < dialect->width; field++)
        has_recipe = has_recipe || header_recipe(dialect->columns[field].name).length > 0;
    for (size_t field = 0; field < dialect->width; field++) {
        Column *column = &dialect->columns[field];
        column->marks = has_recipe ? &no_marks : marks_of_column(sniffer->rules, column->name);
    }
}

static bool run_survey(Sniffer *sniffer, Error *error)
{
    const TableOptions *options = sniffer->options;
    Dialect *dialect = sniffer->dialect;
    if (!table_options_separator(options, &dialect->separator, error) ||
        (options->skip != FIND_THE_HEADER && !skip_lines(sniffer, options->skip, error)) ||
        !read_lines(sniffer, SAMPLE_RECORDS, error))
        return false;
    pass_over(sniffer, text_starts(sniffer->text, BYTE_ORDER_MARK) ? 3 : 0);
    if (!refuse_foreign_format(sniffer->text, dialect->name, error))
        return false;
    int declared = options->design ? ',' : declared_separator(sniffer);
    if (!dialect->separator)
        dialect->separator =
            (char)(declared ? declared : sample_guess_separator(sniffer->text, sniffer->marks));
    if (!find_heading(sniffer, error))
        return false;

    name_columns(sniffer);
    if (dialect->widest > MOST_COLUMNS)
        return fail(error,
                    "%s: the table has more than the limit of 16,384 columns\nPick some with cut.",
                    dialect->name);
    give_columns_their_marks(sniffer);
    sniff_types(dialect, &sniffer->sample, &sniffer->heading, sniffer->marks, options);
    remember_repeats(sniffer);
    note_what_is_skipped(sniffer);
    if (sniffer->heading.data)
        pass_over(sniffer, sniffer->sample.records[sniffer->heading.data - 1].end);
    give_back_the_rest(sniffer);
    return true;
}

bool sniff_dialect(Dialect *dialect, Source *source, const TableOptions *options,
                   const MarkRules *rules, const Context *context, Error *error)
{
    *dialect = (Dialect){.name = source->name, .first_line = 1};
    Sniffer sniffer = {.dialect = dialect,
                       .source = source,
                       .options = options,
                       .context = context,
                       .rules = rules,
                       .marks = &rules->general};
    bool ok = run_survey(&sniffer, error);
    sample_free(&sniffer.sample);
    buffer_free(&sniffer.read);
    return ok;
}
