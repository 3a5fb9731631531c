// One record at a time, through libcsv: headers, and whatever the scanner does not vouch for.
// A separator of ' ' stands for runs of blanks.
#pragma once

#include <csv.h>

#include "base/text.h"

typedef enum {
    RECORD_WHOLE,
    RECORD_AFTER_QUOTE, // whole, but text follows a closing quote
    RECORD_UNFINISHED,
    RECORD_OPEN_QUOTE, // unfinished, inside quotes
} RecordState;

typedef struct {
    size_t length; // without its line end
    RecordState state;
} RecordSpan;

static inline bool record_has_ended(RecordSpan span)
{
    return span.state == RECORD_WHOLE || span.state == RECORD_AFTER_QUOTE;
}

// Finds the record that starts `text`. libcsv cannot: strict, it refuses 8.5", and lax, it runs
// on past "a"b. So this sets the bounds, and libcsv reads what is within them.
RecordSpan record_find(Text text, char separator);

// One thread's. Zeroed, it is ready.
typedef struct {
    struct csv_parser csv;
    Text *fields; // the first MOST_COLUMNS + 1 of them
    size_t count, capacity;
    char *written;
    bool ready;
} RecordParser;

// Rewrites a whole record as its fields, in place. Line breaks in it stay as many as they were.
void record_parse(RecordParser *parser, char *record, size_t length, char separator);
void record_parser_free(RecordParser *parser);
