#include "model/document.h"

#include <math.h>

#include "base/memory.h"

#include "csv/limits.h"
#include "number/number.h"
#include "sniff/foreign.h"

static void add_entry(Document *document, Text key, Text value, size_t line)
{
    Entry entry = {{text_copy(key), key.length}, {text_copy(value), value.length}, line};
    APPEND(document->entries, document->count, entry);
}

void document_add(Document *document, const char *key, Text value)
{
    add_entry(document, text_of(key), value, 0);
}

void document_add_number(Document *document, const char *key, double value)
{
    if (!isnan(value))
        document_add(document, key, text_of(SHOWN_NUMBER(value)));
}

void document_free(Document *document)
{
    for (size_t i = 0; i < document->count; i++) {
        free((char *)document->entries[i].key.bytes);
        free((char *)document->entries[i].value.bytes);
    }
    free(document->entries);
    *document = (Document){0};
}

const Entry *document_find(const Document *document, const char *key)
{
    for (size_t i = 0; i < document->count; i++)
        if (text_is(document->entries[i].key, key))
            return &document->entries[i];
    return NULL;
}

Text document_text(const Document *document, const char *key)
{
    const Entry *entry = document_find(document, key);
    return entry ? entry->value : text_of("");
}

double document_number(const Document *document, const char *key)
{
    Text text = document_text(document, key);
    double value;
    if (text_is(text, "inf") || text_is(text, "-inf"))
        return text.bytes[0] == '-' ? -INFINITY : INFINITY;
    return number_read(text, '.', &value) ? value : NAN;
}

void document_put_entries(Buffer *out, const Document *document)
{
    for (size_t i = 0; i < document->count; i++)
        buffer_printf(out, "# %s: %s\n", document->entries[i].key.bytes,
                      document->entries[i].value.bytes);
}

static const char *noun_for(const char *kind)
{
    return strcmp(kind, "rg-model") == 0 ? "model" : "partial fit";
}

static bool check_opening(const Document *document, const char *kind, Error *error)
{
    const Entry *first = document->entries;
    bool wants_model = strcmp(kind, "rg-model") == 0;
    if (wants_model && text_is(first->key, "rg-partial"))
        return fail(error,
                    "%s: this is a partial fit, not a model\nFinish it with rg-linfit --merge.",
                    document->name);
    if (!text_is(first->key, kind))
        return fail(
            error, "%s:%zu: this is no %s, which would start with \"# %s:\"\n%s", document->name,
            first->line, noun_for(kind), kind,
            wants_model
                ? "Give the model first and the table second. rg-linfit and rg-logfit write models."
                : "A fitter writes one when given --partial.");
    double format = document_number(document, kind);
    if (format > NEWEST_FORMAT)
        return fail(
            error,
            "%s: this %s has format %s, and so is from a newer rg-tools\nUpgrade rg-tools, or fit it again.",
            document->name, noun_for(kind), SHOWN(first->value));
    if (!(format >= FIRST_FORMAT) || format != floor(format))
        return fail_as_damaged(document, first, "its version is unknown", error);
    return true;
}

static void add_line(Document *document, Text line, size_t number)
{
    if (line.bytes[0] != '#') {
        add_entry(document, text_of(""), line, number);
        return;
    }
    Text value = text_after(line, 1), key = text_trim(text_cut(&value, ':'));
    add_entry(document, key.length ? key : text_of("#"), text_trim(value), number);
}

bool document_read(Document *document, LineReader *reader, const char *kind, Error *error)
{
    *document = (Document){.name = reader->source.name};
    for (Text line; lines_next(reader, &line, error);) {
        line = text_trim(text_after(line, text_starts(line, BYTE_ORDER_MARK) ? 3 : 0));
        if (!document->count && !refuse_binary_format(line, document->name, error))
            return false;

        if (document->count && text_is(line, "# end"))
            return true;
        if (!line.length)
            continue;
        add_line(document, line, reader->number);
        // A second "family" shows a second start, even one that follows half a line.
        const Entry *last = &document->entries[document->count - 1];
        if (text_is(last->key, "family") && document_find(document, "family") != last)
            break;
        if (document->count == 1 && !check_opening(document, kind, error))
            return false;
    }
    if (reader->failed)
        return false;
    if (!document->count)
        return true;
    return fail(error,
                "%s:%zu: the %s is cut short: it does not close with \"# end\"\nMake it again.",
                document->name, reader->number, noun_for(kind));
}

bool document_load(Document *document, const char *path, const char *kind, Error *error)
{
    LineReader reader;
    *document = (Document){0};
    bool ok = lines_open(&reader, path, error) && document_read(document, &reader, kind, error);
    if (ok && !document->count)
        ok = fail(error, "%s: the input is empty, where a %s should be", document->name,
                  noun_for(kind));
    for (Text line; ok && lines_next(&reader, &line, error);)
        if (text_trim(line).length)
            ok = fail(error, "%s:%zu: more follows the %s's \"# end\"\nKeep one %s to a file.",
                      document->name, reader.number, noun_for(kind), noun_for(kind));
    ok = ok && !reader.failed;
    lines_close(&reader);
    return ok;
}

bool fail_as_damaged(const Document *document, const Entry *entry, const char *what, Error *error)
{
    return fail(error, "%s:%zu: the file is damaged: %s\nMake it again.", document->name,
                entry ? entry->line : document->entries[0].line, what);
}

bool take_number(Text *rest, double *value)
{
    return number_read(text_cut(rest, ' '), '.', value);
}

bool take_index(Text *rest, size_t bound, size_t *index)
{
    double value;
    bool valid =
        take_number(rest, &value) && value >= 0 && value < (double)bound && value == floor(value);
    *index = valid ? (size_t)value : 0;
    return valid;
}

void put_number(Buffer *out, double value)
{
    buffer_put_char(out, ' ');
    buffer_put_number(out, value);
}
