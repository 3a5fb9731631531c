#include "sniff/sniff.h"

#include "csv/limits.h"
#include "csv/record.h"
#include "header/vocabulary.h"
#include "sniff/depths.h"
#include "sniff/foreign.h"
#include "sniff/guesses.h"
#include "sniff/header.h"
#include "sniff/names.h"
#include "sniff/opening.h"

typedef struct {
    Dialect *dialect;
    const TableOptions *options;
    FileNotes *notes;
    const MarkRules *rules;
    const MissingMarks *marks; // the general ones, for the guesses that come before the names
    Opening opening;
    Sample sample;
    Heading heading;
} Sniffer;

// Takes Excel's "sep=;" line if there is one.
static char declared_separator(Sniffer *sniffer)
{
    Text rest = sniffer->opening.text, line = text_cut_line(&rest);
    if (text_starts(line, "\""))
        line = text_after(line, 1);
    if (!text_starts(line, "sep=") || line.length < 5 || !strchr(",;\t| ", line.bytes[4]))
        return 0;
    context_note(first_file_note(sniffer->notes, "skipped Excel's sep= line"),
                 "%s: skipped Excel's sep= line", sniffer->dialect->name);
    opening_pass_over(&sniffer->opening, sniffer->opening.text.length - rest.length);
    return line.bytes[4];
}

// The user's word comes first, then the file's own, then the guess.
static void find_separator(Sniffer *sniffer)
{
    Dialect *dialect = sniffer->dialect;
    char declared = ',';
    if (!sniffer->options->design)
        declared = declared_separator(sniffer);
    if (!dialect->separator)
        dialect->separator = declared;
    if (!dialect->separator)
        dialect->separator = sniff_separator(sniffer->opening.text, sniffer->marks);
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
    if (sniffer->options->names)
        for (size_t field = 0; field < dialect->width; field++)
            repeats_join(&joined, dialect->columns[field].header);
    repeats_add(&dialect->repeats, &joined);
}

static size_t line_of(const Sniffer *sniffer, size_t record)
{
    size_t start = record < sniffer->sample.count ? sniffer->sample.records[record].start : 0;
    return sniffer->opening.line + text_count_lines((Text){sniffer->opening.text.bytes, start});
}

static void note_what_is_skipped(const Sniffer *sniffer)
{
    const Heading *heading = &sniffer->heading;
    const char *name = sniffer->dialect->name;
    if (heading->titles)
        context_note(first_file_note(sniffer->notes, "skipped lines above the table"),
                     "%s: skipped %zu line%s above the table", name, heading->titles,
                     plural(heading->titles));
    if (heading->units != NO_RECORD)
        context_note(first_file_note(sniffer->notes, "skipped a row of units"),
                     "%s:%zu: skipped a row of units", name, line_of(sniffer, heading->units));
    if (heading->header == NO_RECORD && !sniffer->options->names && !sniffer->options->no_header)
        context_note(first_file_note(sniffer->notes, "found no header"),
                     "%s: no header, so the columns are c1 to c%zu", name, sniffer->dialect->width);
}

static bool refuse_stacked_header(const Sniffer *sniffer, Error *error)
{
    const TableOptions *options = sniffer->options;
    if (options->header || options->no_header || options->names)
        return true;
    size_t last =
        last_stacked_line(&sniffer->sample, &sniffer->heading, sniffer->dialect->separator);
    if (last == NO_RECORD)
        return true;
    size_t line = line_of(sniffer, last);
    return fail(error,
                "%s:%zu: the header seems to take several lines, down to this one\n"
                "Name the %zu columns yourself: --skip %zu --names A,B,... If one line has all the "
                "names, say --header, and --skip the lines above it.",
                sniffer->dialect->name, line, sniffer->sample.width, line);
}

static bool find_heading(Sniffer *sniffer, Error *error)
{
    const TableOptions *options = sniffer->options;
    Dialect *dialect = sniffer->dialect;
    sample_take(&sniffer->sample, sniffer->opening.text, dialect->separator, sniffer->marks,
                options->design ? 1 : SAMPLE_RECORDS);
    if (!sniffer->sample.count &&
        record_find(sniffer->opening.text, dialect->separator).state == RECORD_OPEN_QUOTE)
        return fail(error, "%s:%zu: a quote opens here and never closes", dialect->name,
                    sniffer->opening.line);
    if (!sniffer->sample.count && (!options->names || options->header))
        return fail(error, "%s: the input is empty", dialect->name);
    if (options->design) {
        sniffer->heading = (Heading){.units = NO_RECORD, .data = 1};
    } else if (!heading_find(&sniffer->heading, &sniffer->sample, options, dialect->separator,
                             error)) {
        error_prefix(error, "%s:%zu: ", dialect->name, line_of(sniffer, sniffer->heading.titles));
        return false;
    }
    return options->design || refuse_stacked_header(sniffer, error);
}

// A design that has a recipe has had its marks applied already.
static void give_columns_their_marks(const Sniffer *sniffer)
{
    static const MissingMarks no_marks = {0};
    Dialect *dialect = sniffer->dialect;
    bool has_recipe = false;
    for (size_t field = 0; field < dialect->width; field++)
        if (header_recipe(dialect->columns[field].name).length)
            has_recipe = true;
    for (size_t field = 0; field < dialect->width; field++) {
        Column *column = &dialect->columns[field];
        column->marks = has_recipe ? &no_marks : marks_of_column(sniffer->rules, column);
    }
}

static bool sniff_in_order(Sniffer *sniffer, Error *error)
{
    const TableOptions *options = sniffer->options;
    Dialect *dialect = sniffer->dialect;
    if (!table_options_separator(options, &dialect->separator, error))
        return false;
    if (!opening_read(&sniffer->opening, error))
        return false;
    if (!refuse_foreign_format(sniffer->opening.text, dialect->name, error))
        return false;
    find_separator(sniffer);
    if (!find_heading(sniffer, error))
        return false;

    sniff_names(dialect, &sniffer->sample, &sniffer->heading, options);
    if (dialect->widest > MOST_COLUMNS)
        return fail(error,
                    "%s: the table has more than the limit of " MOST_COLUMNS_TEXT
                    " columns\nPick some with cut.",
                    dialect->name);
    sniff_column_units(dialect, &sniffer->sample, &sniffer->heading, options);
    give_columns_their_marks(sniffer);
    sniff_types(dialect, &sniffer->sample, &sniffer->heading, sniffer->marks, options);
    sniff_depths(dialect);
    sniffer->sample.first_row = sniffer->heading.data;
    remember_repeats(sniffer);
    note_what_is_skipped(sniffer);
    if (sniffer->heading.data)
        opening_pass_over(&sniffer->opening,
                          sniffer->sample.records[sniffer->heading.data - 1].end);
    dialect->first_line = sniffer->opening.line;
    opening_give_back(&sniffer->opening);
    return true;
}

bool sniff_dialect(Dialect *dialect, Sample *first_rows, Source *source,
                   const TableOptions *options, const MarkRules *rules, FileNotes *notes,
                   Error *error)
{
    *dialect = (Dialect){.name = source->name, .first_line = 1};
    Sniffer sniffer = {.dialect = dialect,
                       .opening = {.source = source, .options = options, .line = 1},
                       .options = options,
                       .notes = notes,
                       .rules = rules,
                       .marks = &rules->general};
    bool ok = sniff_in_order(&sniffer, error);
    if (first_rows && dialect->depth.exists)
        *first_rows = sniffer.sample;
    else
        sample_free(&sniffer.sample);
    opening_free(&sniffer.opening);
    return ok;
}
