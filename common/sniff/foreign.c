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
    {"BZh91AY&SY", "a bzip2 archive", "Unpack it: bzcat FILE"},
};

static bool refuse(const Format *format, const char *name, Error *error)
{
    return fail(error, "%s: this is %s\n%s", name, format->what, format->remedy);
}

bool refuse_binary_format(Text start, const char *name, Error *error)
{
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
