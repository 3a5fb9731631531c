// The sections of a LAS file, up to its log data.
#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "base/file.h"
#include "base/memory.h"
#include "csv/limits.h"
#include "las.h"
#include "sniff/foreign.h"
#include "unit/mnemonics.h"
#include "unit/units.h"

enum { LONGEST_HEADER = 64 << 20 };

typedef enum {
    SECTION_NONE,
    SECTION_VERSION,
    SECTION_WELL,
    SECTION_CURVES,
    SECTION_LOG,
    SECTION_OTHER
} Section;

static bool is(Text text, const char *word)
{
    return text_equal_ignoring_case(text, text_of(word));
}

static Text title_of(Text line)
{
    Text title = text_trim(text_after(line, 1));
    size_t length = 0;
    while (length < title.length && !is_blank(title.bytes[length]) && title.bytes[length] != '|')
        length++;
    return (Text){title.bytes, length};
}

// Before 3.0 the first letter is all that counts. From 3.0, ~Core_Data is no ~Curve section.
static Section section_of(const Las *las, Text line)
{
    Text title = title_of(line), stem = text_cut(&(Text){title.bytes, title.length}, '[');
    if (is(stem, "Log_Definition"))
        return SECTION_CURVES;
    if (is(stem, "Log_Data") || (las->version >= 3 && is(stem, "Log")))
        return SECTION_LOG;
    if (!title.length || (las->version >= 3 && text_has_any(title, "_")))
        return SECTION_OTHER;
    bool letter_decides = las->version < 3 || stem.length == 1;
    Text five_letters = {stem.bytes, smaller(stem.length, strlen("Curve"))};
    switch (toupper((unsigned char)title.bytes[0])) {
    case 'V': return SECTION_VERSION;
    case 'W': return SECTION_WELL;
    case 'C': return letter_decides || is(five_letters, "Curve") ? SECTION_CURVES : SECTION_OTHER;
    case 'A': return letter_decides || is(stem, "ASCII") ? SECTION_LOG : SECTION_OTHER;
    default: return SECTION_OTHER;
    }
}

bool las_opens_log(const Las *las, Text line)
{
    return section_of(las, line) == SECTION_LOG;
}

static bool add_curve(Las *las, Text line, Error *error)
{
    CurveSet *set = &las->sets[las->set_count - 1];
    if (set->count + 1 == MOST_COLUMNS)
        return fail(error, "there are more curves than the limit of " MOST_COLUMNS_TEXT " columns");
    curves_add(set, cut_curve_line(line));
    set->end = las->header.length;
    return true;
}

static char delimiter_named(Text name)
{
    if (is(name, "COMMA"))
        return ',';
    return is(name, "TAB") ? '\t' : ' ';
}

static bool read_version_line(Las *las, HeaderLine line, Error *error)
{
    Text value = line_setting(line);
    if (is(line.mnemonic, "VERS") &&
        !(las_read_decimal(value, &las->version) && las->version >= 1 && las->version < 4))
        return fail(error, "LAS version \"%s\" is not one of 1.2, 2.0 and 3.0", SHOWN(value));
    if (is(line.mnemonic, "WRAP"))
        las->wrapped = is(value, "YES");
    if (is(line.mnemonic, "DLM")) {
        las->delimiter = delimiter_named(value);
        las->delimiter_is_settled = las->delimiter != ' ';
    }
    return true;
}

static void read_null_line(Las *las, HeaderLine line, size_t start)
{
    Text value = line_setting(line);
    double number;
    // Some writers of 1.2 put it after the colon, as they do the well's name.
    if (!las_read_decimal(value, &number) && las_read_decimal(line.description, &number))
        value = line.description;
    if (!value.length) {
        las->blank_null_start = start;
        las->blank_null_end = las->header.length;
        return;
    }
    free(las->null_text);
    las->null_text = text_copy(value);
    las->null = las_read_decimal(value, &number) ? number : NAN;
}

// `start` is where the line starts in the header's text.
static void read_well_line(Las *las, Text text, size_t start)
{
    static const char *const naming_mnemonics[NAMING_LINES] = {"WELL", "UWI", "API"};
    HeaderLine line = cut_header_line(text);
    las->well_end = las->header.length;
    if (is(line.mnemonic, "NULL"))
        read_null_line(las, line, start);
    if (is(line.mnemonic, "STRT") && !las->start_unit && unit_is_known(line.unit))
        las->start_unit = text_copy(line.unit);
    if (is(line.mnemonic, "STOP") && !las_read_decimal(line.data, &las->stop))
        las->stop = NAN;
    for (size_t i = 0; i < NAMING_LINES; i++) {
        if (is(line.mnemonic, naming_mnemonics[i])) {
            free(las->naming_lines[i]);
            las->naming_lines[i] = text_copy(text);
        }
    }
}

static Text well_name(const Las *las)
{
    for (size_t i = 0; i < NAMING_LINES; i++) {
        if (!las->naming_lines[i])
            continue;
        Text name = line_well_name(text_of(las->naming_lines[i]), las->version);
        if (name.length)
            return name;
    }
    return text_of(file_base_name(las->name));
}

static bool choose_curves(Las *las, Text line, Error *error)
{
    text_cut(&line, '|');
    for (size_t i = 0; i < las->set_count; i++)
        if (!las->log || !is(text_trim(line), las->log->title))
            las->log = &las->sets[i];
    if (!las->log || !las->log->count)
        return fail(error,
                    "the data comes before any curve is defined\nThe file needs a ~Curve section.");
    return true;
}

static bool read_header_line(Las *las, Text line, size_t start, Section *section, Error *error)
{
    if (line.bytes[0] == '~') {
        *section = section_of(las, line);
        if (*section == SECTION_CURVES)
            APPEND(las->sets, las->set_count,
                   (CurveSet){.title = text_copy(title_of(line)), .start = start});
        if (*section == SECTION_WELL)
            las->well_end = las->header.length;
        if (*section != SECTION_LOG)
            return true;
        las->logs_seen++;
        return las->logs_seen < las->wanted_log || choose_curves(las, line, error);
    }
    switch (*section) {
    case SECTION_NONE:
        return fail(
            error,
            "this is not a LAS file, which would start with ~Version\nA table goes straight to rg-design or rg-predict.");
    case SECTION_VERSION: return read_version_line(las, cut_header_line(line), error);
    case SECTION_WELL: read_well_line(las, line, start); return true;
    case SECTION_CURVES: return add_curve(las, line, error);
    default: return true;
    }
}

static bool read_header(Las *las, Error *error)
{
    Section section = SECTION_NONE;
    Text line;
    while (!las->log && lines_next(&las->lines, &line, error)) {
        if (las->lines.number == 1 && !refuse_binary_format(line, las->name, error))
            return false;
        Text ending = las->lines.ending;
        if (ending.length)
            snprintf(las->newline, sizeof las->newline, "%.*s", (int)ending.length, ending.bytes);
        size_t start = las->header.length;
        buffer_put(&las->header, (Text){line.bytes, line.length + ending.length});
        if (las->header.length > LONGEST_HEADER)
            return fail(error,
                        "%s: the text before the log data is longer than the limit of 64 MiB",
                        las->name);
        line = text_trim(without_byte_order_mark(line));
        if (line.length && line.bytes[0] != '#' &&
            !read_header_line(las, line, start, &section, error)) {
            error_prefix(error, "%s:%zu: ", las->name, las->lines.number);
            return false;
        }
    }
    if (las->log || las->lines.failed)
        return las->log != NULL;
    if (las->logs_seen)
        return fail(error, "%s: it has only %zu log%s", las->name, las->logs_seen,
                    plural(las->logs_seen));
    if (las->version >= 3 && !las->set_count)
        return fail(
            error,
            "%s: this LAS 3.0 file holds no log\nOnly ~Log_Data is read, and not other data such as core, tops or tests.",
            las->name);
    return fail(error, "%s: %s", las->name,
                las->lines.number ? "it has no ~ASCII or ~Log_Data section, so it may be cut short"
                                  : "the input is empty");
}

// STRT is a value of the first log's index, so the two have one unit.
static bool settle_depth_unit(Las *las, Error *error)
{
    Curve *index = &las->log->curves[0];
    if (!las->start_unit || las->logs_seen > 1 || !name_is_of_depth(text_of(index->mnemonic)))
        return true;
    if (!*index->unit) {
        free(index->unit);
        index->unit = text_copy(text_of(las->start_unit));
    }
    Text unit = text_of(index->unit);
    if (!unit_is_known(unit) || units_are_same(unit, text_of(las->start_unit)) ||
        context_trusts(las->context, GUARD_UNITS))
        return true;
    return fail(error,
                "%s: the depth %s has the unit %s, but STRT has %s\n"
                "Correct the one that is wrong. If the curve's is right, say --trust=units.",
                las->name, SHOWN_STRING(index->mnemonic), SHOWN(unit),
                SHOWN_STRING(las->start_unit));
}

bool las_open(Las *las, const char *path, size_t wanted_log, const Context *context, Error *error)
{
    *las = (Las){.context = context,
                 .version = 2,
                 .delimiter = ' ',
                 .null = NAN,
                 .stop = NAN,
                 .newline = "\n",
                 .wanted_log = wanted_log};
    bool opened = lines_open(&las->lines, path, error);
    las->name = las->lines.source.name;
    if (!opened || !read_header(las, error) || !settle_depth_unit(las, error))
        return false;
    las->well = text_copy(well_name(las));
    las->values = NEW(Text, las->log->count);
    las->starts = NEW(size_t, las->log->count);
    return true;
}

void las_close(Las *las)
{
    for (size_t i = 0; i < las->set_count; i++)
        curves_free(&las->sets[i]);
    for (size_t i = 0; i < NAMING_LINES; i++)
        free(las->naming_lines[i]);
    free(las->sets);
    free(las->well);
    free(las->start_unit);
    free(las->null_text);
    free(las->values);
    free(las->starts);
    buffer_free(&las->header);
    buffer_free(&las->record);
    lines_close(&las->lines);
    *las = (Las){0};
}
