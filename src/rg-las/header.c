// A header line is MNEMONIC.UNIT DATA : DESCRIPTION, cut at its first dot, the first blank after
// that, and its last colon.
#include <ctype.h>
#include <math.h>

#include "base/memory.h"
#include "csv/limits.h"
#include "las.h"
#include "number/number.h"
#include "sniff/foreign.h"

enum { LONGEST_HEADER = 64 << 20, LONGEST_NUMBER = 64 };

typedef enum {
    SECTION_NONE,
    SECTION_VERSION,
    SECTION_WELL,
    SECTION_CURVES,
    SECTION_LOG,
    SECTION_OTHER
} Section;

typedef struct {
    Text mnemonic, unit, data, description;
    Text after_first_colon;
} HeaderLine;

static HeaderLine cut_line(Text line)
{
    HeaderLine cut = {0};
    const char *end = line.bytes + line.length, *colon = memrchr(line.bytes, ':', line.length);
    Text front = text_between(line.bytes, colon ? colon : end), first = line;
    text_cut(&first, ':');
    cut.after_first_colon = text_trim(first);
    cut.description = text_trim(text_between(colon ? colon + 1 : end, end));
    cut.mnemonic = text_trim(text_cut(&front, '.'));
    cut.unit = (Text){front.bytes, 0};
    while (cut.unit.length < front.length && !is_blank(front.bytes[cut.unit.length]))
        cut.unit.length++;
    cut.data = text_trim(text_after(front, cut.unit.length));
    return cut;
}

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
    switch (toupper((unsigned char)title.bytes[0])) {
    case 'V': return SECTION_VERSION;
    case 'W': return SECTION_WELL;
    case 'C':
        return las->version < 3 || stem.length == 1 ||
                       is((Text){stem.bytes, smaller(stem.length, 5)}, "Curve")
                   ? SECTION_CURVES
                   : SECTION_OTHER;
    case 'A':
        return las->version < 3 || stem.length == 1 || is(stem, "ASCII") ? SECTION_LOG
                                                                         : SECTION_OTHER;
    default: return SECTION_OTHER;
    }
}

bool las_opens_log(const Las *las, Text line)
{
    return section_of(las, line) == SECTION_LOG;
}

static char *in_upper_case(Text name)
{
    char *upper = text_copy(name);
    for (size_t i = 0; i < name.length; i++)
        upper[i] = (char)toupper((unsigned char)upper[i]);
    return upper;
}

size_t names_add_upper(Names *names, Text name)
{
    char *upper = in_upper_case(name);
    size_t number = names_add(names, text_of(upper));
    free(upper);
    return number;
}

size_t las_curve_named(const Las *las, Text name)
{
    char *upper = in_upper_case(name);
    size_t number = names_find(&las->log->taken, text_of(upper));
    free(upper);
    return number;
}

static bool add_curve(Las *las, HeaderLine line, Error *error)
{
    CurveSet *set = &las->sets[las->set_count - 1];
    if (set->count + 1 == MOST_COLUMNS)
        return fail(error, "there are more curves than the limit of 16,384 columns");
    char *stem = text_copy(line.mnemonic.length ? line.mnemonic : text_of("UNNAMED")),
         *name = text_copy(text_of(stem));
    for (size_t copy = 2;
         is(text_of(name), "WELL") || names_add_upper(&set->taken, text_of(name)) < set->count;
         copy++) {
        free(name);
        name = string_printf("%s_%zu", stem, copy > 100 ? set->count + copy : copy);
    }
    free(stem);
    APPEND(set->curves, set->count,
           (Curve){name, text_copy(line.unit), text_copy(line.description)});
    set->end = las->header.length;
    return true;
}

// Some writers leave no blank between the dot and a value, which then passes for the unit.
static Text value_of(HeaderLine line)
{
    return line.data.length ? line.data : line.unit;
}

char *las_put_number(char *out, Text number)
{
    for (size_t i = 0; i < number.length; i++)
        *out++ = (char)(number.bytes[i] == ','            ? '.'
                        : (number.bytes[i] | 0x20) == 'd' ? 'e'
                                                          : number.bytes[i]);
    return out;
}

// Also with a decimal comma, or Fortran's D for the exponent.
static bool read_decimal(Text text, double *value)
{
    char plain[LONGEST_NUMBER];
    return number_read(text, '.', value) ||
           (text.length <= sizeof plain &&
            number_read(text_between(plain, las_put_number(plain, text)), '.', value));
}

static bool read_version_line(Las *las, HeaderLine line, Error *error)
{
    Text value = value_of(line);
    if (is(line.mnemonic, "VERS") &&
        !(read_decimal(value, &las->version) && las->version >= 1 && las->version < 4))
        return fail(error, "LAS version \"%s\" is not one of 1.2, 2.0 and 3.0", SHOWN(value));
    if (is(line.mnemonic, "WRAP"))
        las->wrapped = is(value, "YES");
    if (is(line.mnemonic, "DLM"))
        las->delimiter = (char)(is(value, "COMMA") ? ',' : is(value, "TAB") ? '\t' : ' ');
    return true;
}

static void read_well_line(Las *las, HeaderLine line)
{
    las->well_end = las->header.length;
    if (is(line.mnemonic, "NULL") && value_of(line).length) {
        free(las->null_text);
        las->null_text = text_copy(value_of(line));
        if (!read_decimal(value_of(line), &las->null))
            las->null = NAN;
    }
    if (is(line.mnemonic, "STOP") && !read_decimal(line.data, &las->stop))
        las->stop = NAN;
    // In 1.2 the name follows the colon, though many such files put it where 2.0 does.
    bool swapped = las->version < 2 && !is(line.description, "WELL") &&
                   !is(line.description, "WELL NAME") && !is(line.description, "UNIQUE WELL ID") &&
                   line.description.length;
    Text name = swapped
                    ? line.after_first_colon
                    : text_trim(text_between(line.unit.bytes, line.data.bytes + line.data.length));
    if (name.length && (is(line.mnemonic, "WELL") || (is(line.mnemonic, "UWI") && !las->well))) {
        free(las->well);
        las->well = text_copy(name);
    }
}

static bool choose_curves(Las *las, Text line, Error *error)
{
    text_cut(&line, '|');
    for (size_t i = 0; i < las->set_count; i++)
        if (!las->log || !is(text_trim(line), las->log->title))
            las->log = &las->sets[i];
    return (las->log && las->log->count) ||
           fail(error,
                "the data comes before any curve is defined\nThe file needs a ~Curve section.");
}

static bool read_header_line(Las *las, Text line, Section *section, Error *error)
{
    if (line.bytes[0] == '~') {
        *section = section_of(las, line);
        if (*section == SECTION_CURVES)
            APPEND(las->sets, las->set_count, (CurveSet){text_copy(title_of(line))});
        return *section != SECTION_LOG || ++las->logs_seen < las->wanted_log ||
               choose_curves(las, line, error);
    }
    switch (*section) {
    case SECTION_NONE:
        return fail(
            error,
            "this is not a LAS file, which would start with ~Version\nA table goes straight to rg-design or rg-predict.");
    case SECTION_VERSION: return read_version_line(las, cut_line(line), error);
    case SECTION_WELL: read_well_line(las, cut_line(line)); return true;
    case SECTION_CURVES: return add_curve(las, cut_line(line), error);
    default: return true;
    }
}

static bool read_header(Las *las, Error *error)
{
    Section section = SECTION_NONE;
    for (Text line; !las->log && lines_next(&las->lines, &line, error);) {
        if (las->lines.number == 1 && !refuse_binary_format(line, las->name, error))
            return false;
        if (las->lines.ending.length)
            *(char *)mempcpy(las->newline, las->lines.ending.bytes, las->lines.ending.length) =
                '\0';
        buffer_put(&las->header, (Text){line.bytes, line.length + las->lines.ending.length});
        if (las->header.length > LONGEST_HEADER)
            return fail(error,
                        "%s: the text before the log data is longer than the limit of 64 MiB",
                        las->name);
        line = text_trim(text_after(line, text_starts(line, BYTE_ORDER_MARK) ? 3 : 0));
        if (line.length && line.bytes[0] != '#' && !read_header_line(las, line, &section, error)) {
            error_prefix(error, "%s:%zu: ", las->name, las->lines.number);
            return false;
        }
    }
    if (las->log || las->lines.failed)
        return las->log;
    if (las->logs_seen)
        return fail(error, "%s: it has only %zu log%s", las->name, las->logs_seen,
                    plural(las->logs_seen));
    return fail(error, "%s: %s", las->name,
                las->lines.number ? "it has no ~ASCII or ~Log_Data section, so it may be cut short"
                                  : "the input is empty");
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
    if (!opened || !read_header(las, error))
        return false;
    if (!las->well)
        las->well = text_copy(text_of(basename(las->name)));
    las->values = NEW(Text, las->log->count);
    las->starts = NEW(size_t, las->log->count);
    return true;
}

void las_close(Las *las)
{
    for (size_t i = 0; i < las->set_count; i++) {
        CurveSet *set = &las->sets[i];
        for (size_t k = 0; k < set->count; k++) {
            free(set->curves[k].name);
            free(set->curves[k].unit);
            free(set->curves[k].description);
        }
        free(set->curves);
        free(set->title);
        names_free(&set->taken);
    }
    void *arrays[] = {las->sets, las->well, las->null_text, las->values, las->starts};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    buffer_free(&las->header);
    buffer_free(&las->record);
    lines_close(&las->lines);
    *las = (Las){0};
}

bool las_number(const Las *las, Text value, double *number)
{
    const double customary_null = -999.25;
    bool numeric = read_decimal(value, number);
    bool null = numeric ? *number == las->null || *number == customary_null
                        : !value.length || is(value, "NaN") ||
                              (las->null_text && text_is(value, las->null_text));
    if (null)
        *number = NAN;
    return numeric || null;
}
