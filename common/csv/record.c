#include "csv/record.h"

#include "base/memory.h"
#include "csv/limits.h"

static bool separates(char c, char separator)
{
    return separator == ' ' ? is_blank(c) : c == separator;
}

static size_t skip_padding(Text text, size_t at, char separator)
{
    while (at < text.length && is_blank(text.bytes[at]) && !separates(text.bytes[at], separator))
        at++;
    return at;
}

// Returns where the field that starts at `at` ends, and sets `state` if it is malformed.
static size_t field_end(Text text, size_t at, char separator, RecordState *state)
{
    at = skip_padding(text, at, separator);
    bool quoted = at < text.length && text.bytes[at] == '"';
    while (at < text.length && text.bytes[at] == '"') {
        const char *closing = memchr(text.bytes + at + 1, '"', text.length - at - 1);
        if (!closing) {
            *state = RECORD_OPEN_QUOTE;
            return text.length;
        }
        at = (size_t)(closing + 1 - text.bytes);
    }
    at = skip_padding(text, at, separator);
    size_t bare = at;
    while (at < text.length && !separates(text.bytes[at], separator) && !is_break(text.bytes[at]))
        at++;
    if (quoted && at > bare)
        *state = RECORD_AFTER_QUOTE;
    return at;
}

RecordSpan record_find(Text text, char separator)
{
    RecordState state = RECORD_WHOLE;
    for (size_t at = 0;; at++) {
        at = field_end(text, at, separator, &state);
        if (at == text.length)
            return (RecordSpan){at, state == RECORD_OPEN_QUOTE ? state : RECORD_UNFINISHED};
        if (is_break(text.bytes[at]))
            return (RecordSpan){at, state};
    }
}

// libcsv has read past a field by the time it hands it over, so its old place is free.
static void take_field(void *bytes, size_t length, void *context)
{
    RecordParser *parser = context;
    if (length)
        memcpy(parser->written, bytes, length);
    if (parser->count <= MOST_COLUMNS) {
        RESERVE(parser->fields, parser->capacity, parser->count + 1);
        parser->fields[parser->count] = (Text){parser->written, length};
    }
    parser->count++;
    parser->written += length;
}

static void parse_span(RecordParser *parser, const char *bytes, size_t length)
{
    // The default step of 128 bytes would make a long field cost its length squared.
    csv_set_blk_size(&parser->csv, length + 128);
    if (csv_parse(&parser->csv, bytes, length, take_field, NULL, parser) != length)
        memory_exhausted(); // the only way that the lax parser fails
    csv_fini(&parser->csv, take_field, NULL, parser);
}

// libcsv knows no runs of blanks, so it is given one field at a time.
static void parse_between_blanks(RecordParser *parser, Text record)
{
    size_t at = 0;
    while (at < record.length) {
        RecordState state = RECORD_WHOLE;
        size_t end = field_end(record, at, ' ', &state);
        if (end > at)
            parse_span(parser, record.bytes + at, end - at);
        at = end + 1;
    }
}

void record_parse(RecordParser *parser, char *record, size_t length, char separator)
{
    if (!parser->ready)
        csv_init(&parser->csv, 0);
    parser->ready = true;
    parser->count = 0;
    parser->written = record;
    csv_set_delim(&parser->csv, (unsigned char)separator);
    if (separator == ' ')
        parse_between_blanks(parser, (Text){record, length});
    else
        parse_span(parser, record, length);
    memset(parser->written, ' ', (size_t)(record + length - parser->written));
}

void record_parser_free(RecordParser *parser)
{
    if (parser->ready)
        csv_free(&parser->csv);
    free(parser->fields);
    *parser = (RecordParser){0};
}
