#include "model/document.h"

#include <math.h>

#include "base/memory.h"

#include "number/number.h"
#include "sniff/foreign.h"

static Text keep_text(Document *document, Text text)
{
    enum { SMALLEST_PAGE = 1 << 10, LARGEST_PAGE = 1 << 20 };
    if (text.length >= document->page_room) {
        size_t usual = smaller(SMALLEST_PAGE * (document->count + 1), LARGEST_PAGE);
        document->page_room = larger(text.length + 1, usual);
        document->next_text = NEW(char, document->page_room);
        APPEND(document->pages, document->page_count, document->next_text);
    }
    char *copy = document->next_text;
    if (text.length)
        memcpy(copy, text.bytes, text.length);
    document->next_text += text.length + 1;
    document->page_room -= text.length + 1;
    return (Text){copy, text.length};
}

static void add_entry(Document *document, Text key, Text value, size_t line)
{
    Entry entry = {.key = keep_text(document, key), .line = line};
    entry.value = keep_text(document, value);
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
    for (size_t i = 0; i < document->page_count; i++)
        free(document->pages[i]);
    free(document->pages);
    free(document->entries);
    *document = (Document){0};
}

const Entry *document_find(const Document *document, const char *key)
{
    Text wanted = text_of(key);
    for (size_t i = 0; i < document->count; i++)
        if (text_equal(document->entries[i].key, wanted))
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

// Of the part that has been read.
typedef struct {
    size_t lines, bytes;
    size_t memory; // that this process may use
} DocumentSize;

static bool admit_line(DocumentSize *size, Text line, const LineReader *reader, const char *kind,
                       Error *error)
{
    enum { MOST_LINES = 25000000 }; // a level takes two
    const size_t most_bytes = (size_t)8 << 30;
    size->lines++;
    size->bytes += line.length;
    const char *limit;
    if (size->lines > MOST_LINES)
        limit = "25 million lines";
    else if (size->bytes > most_bytes)
        limit = "8 GiB";
    else if (size->bytes + size->lines * sizeof(Entry) > size->memory / 3)
        limit = "a third of the memory";
    else
        return true;
    return fail(error, "%s:%zu: the %s passes the limit of %s\nCheck that it is the right file.",
                reader->source.name, reader->number, noun_for(kind), limit);
}

bool document_read(Document *document, LineReader *reader, const char *kind, Error *error)
{
    *document = (Document){.name = reader->source.name};
    DocumentSize size = {.memory = memory_allowed()};
    for (Text line; lines_next(reader, &line, error);) {
        if (!admit_line(&size, line, reader, kind, error))
            return false;
        line = text_trim(without_byte_order_mark(line));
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
