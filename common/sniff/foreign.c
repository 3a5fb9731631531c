#include "sniff/foreign.h"

#include "base/memory.h"
#include "csv/failure.h"

typedef struct {
    const char *magic, *what, *remedy;
} Format;

#define FROM_UTF16 "Convert it: iconv -f UTF-16 -t UTF-8 FILE"

static const Format binary_formats[] = {
    {"\xff\xfe", "UTF-16 text", FROM_UTF16},
    {"\xfe\xff", "UTF-16 text", FROM_UTF16},
    {"PK\x03\x04", "an xlsx workbook or a zip archive",
     "Convert it (xlsx2csv FILE), or unpack it (unzip -p FILE)."},
    {"\xd0\xcf\x11\xe0", "an xls workbook", "Convert it: xls2csv FILE"},
    {"PAR1\x15", "a Parquet file", "Export it as CSV."},
    {"\xfd"
     "7zXZ",
     "an xz archive", "Unpack it: xzcat FILE"},
    {"\x28\xb5\x2f\xfd", "a zstd archive", "Unpack it: zstdcat FILE"},
};

static bool refuse(const Format *format, const char *name, Error *error)
{
    return fail(error, "%s: this is %s\n%s", name, format->what, format->remedy);
}

static bool has_at(Text text, size_t offset, const char *magic)
{
    return text.length >= offset && text_starts(text_after(text, offset), magic);
}

// "BZh", the level, and the mark of a first block or of the end.
static bool is_bzip2(Text start)
{
    return text_starts(start, "BZh") &&
           (has_at(start, 4, "1AY&SY") || has_at(start, 4, "\x17rE8P\x90"));
}

// The first member's name, padded with NULs, comes before the mark.
static bool is_tar(Text start)
{
    enum { TAR_MARK_AT = 257 };
    return has_at(start, TAR_MARK_AT, "ustar") && start.bytes[TAR_MARK_AT - 1] == '\0';
}

// A brace, a quoted key and a colon. A header may start with {a} or [m], but never so.
static bool opens_json_object(Text text)
{
    if (!text_starts(text, "{"))
        return false;
    Text rest = text_after_white_space(text_after(text, 1));
    if (!text_starts(rest, "\""))
        return false;
    rest = text_after(rest, 1);
    text_cut(&rest, '"');
    return text_starts(text_after_white_space(rest), ":");
}

#define JSON_OBJECTS_TO_CSV "'(.[0] | keys_unsorted) as $k | $k, (.[] | [.[$k[]]]) | @csv'"

// NULL if the text is not JSON.
static const Format *json_format(Text start)
{
    static const Format lines = {"", "JSON Lines",
                                 "Convert it: jq -rs " JSON_OBJECTS_TO_CSV " FILE"};
    static const Format objects = {"", "JSON", "Convert it: jq -r " JSON_OBJECTS_TO_CSV " FILE"};
    static const Format arrays = {"", "JSON", "Convert it: jq -r '.[] | @csv' FILE"};
    static const Format array_lines = {"", "JSON Lines", "Convert it: jq -r @csv FILE"};
    static const Format document = {
        "", "JSON",
        "Convert the list of rows under its KEY: jq .KEY FILE | jq -r " JSON_OBJECTS_TO_CSV};
    Text text = text_after_white_space(start), below = text;
    Text line = text_trim(text_cut_line(&below));
    if (opens_json_object(text)) {
        bool is_record = line.bytes[line.length - 1] == '}' &&
                         (text_starts(below, "{") || !text_has_any(line, "["));
        return is_record ? &lines : &document;
    }
    if (!text_starts(text, "["))
        return NULL;
    Text inside = text_after_white_space(text_after(text, 1));
    if (opens_json_object(inside))
        return &objects;
    if (text_starts(inside, "["))
        return &arrays;
    // Unlike [a],[b], such a line closes its bracket only at its end.
    bool is_array = memchr(line.bytes, ']', line.length) == line.bytes + line.length - 1;
    if (is_array && text_has_any(line, ",") && text_starts(below, "["))
        return &array_lines;
    return NULL;
}

bool refuse_binary_format(Text start, const char *name, Error *error)
{
    static const Format bzip2 = {"", "a bzip2 archive", "Unpack it: bzcat FILE"};
    static const Format tar = {"", "a tar archive",
                               "List it (tar -tf FILE), and unpack a table: tar -xOf FILE MEMBER"};
    if (is_bzip2(start))
        return refuse(&bzip2, name, error);
    if (is_tar(start))
        return refuse(&tar, name, error);
    for (size_t i = 0; i < COUNT_OF(binary_formats); i++)
        if (text_starts(start, binary_formats[i].magic))
            return refuse(&binary_formats[i], name, error);
    // UTF-16 and most binary formats show a NUL at once. Later on, one is only a bad cell.
    if (start.length && memchr(start.bytes, '\0', smaller(start.length, 32)))
        return fail(error,
                    "%s: this is binary data, or UTF-16 text without a mark\n"
                    "For UTF-16: iconv -f UTF-16LE -t UTF-8 FILE",
                    name);
    return true;
}

bool refuse_foreign_format(Text start, const char *name, Error *error)
{
    static const Format model = {"# rg-model:", "a model, where a table should be",
                                 "A model is the first argument of rg-predict or rg-summary."};
    static const Format partial = {"# rg-partial:", "a partial fit, where a table should be",
                                   "Give it to a fitter with --merge."};
    static const Format las = {"~V", "a LAS well log", "Make it a table first: rg-las FILE | ..."};
    if (!refuse_binary_format(start, name, error))
        return false;
    const Format *json = json_format(start);
    if (json)
        return refuse(json, name, error);
    // Anywhere in the first lines it could be taken for a title, a header or a row of units.
    if (!refuse_failure_among(start, error))
        return false;
    Text rest = start;
    while (rest.length) {
        Text line = text_trim(text_cut_line(&rest));
        if (text_starts(line, model.magic))
            return refuse(&model, name, error);
        if (text_starts(line, partial.magic))
            return refuse(&partial, name, error);
        if (text_starts(line, las.magic) || text_starts(line, "~v"))
            return refuse(&las, name, error);
        if (line.length && line.bytes[0] != '#')
            break;
    }
    return true;
}
