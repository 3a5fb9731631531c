// The text that models and partial fits are written in: "# key: value" lines, perhaps a table
// among them, and a last line of "# end" by which a reader knows that it has the whole.
#pragma once

#include "csv/lines.h"

// A file has the first format that can hold it, so that an older rg-tools refuses only those that
// it would misread.
enum { FIRST_FORMAT = 1, RECIPE_FORMAT = 2, HELD_OUT_FORMAT = 3, NEWEST_FORMAT = HELD_OUT_FORMAT };

typedef struct {
    Text key; // empty for a row of the table
    Text value;
    size_t line;
} Entry;

// Zeroed, it is empty. It owns its entries' text.
typedef struct {
    const char *name; // of the file that it came from
    Entry *entries;
    size_t count;
    char **pages; // of text, which never moves
    size_t page_count, page_room;
    char *next_text;
} Document;

void document_add(Document *document, const char *key, Text value);
void document_add_number(Document *document, const char *key, double value); // unless it is NaN
void document_free(Document *document);

const Entry *document_find(const Document *document, const char *key); // the first; or NULL
Text document_text(const Document *document, const char *key);         // empty if absent
double document_number(const Document *document, const char *key);     // NaN if absent

void document_put_entries(Buffer *out, const Document *document);

// Reads the next document, whose first key must be `kind`. At the end of the input, the document
// is left empty.
bool document_read(Document *document, LineReader *reader, const char *kind, Error *error);

// Reads a file that must hold exactly one.
bool document_load(Document *document, const char *path, const char *kind, Error *error);

// Says that the entry, or the document if that is NULL, is not as it was written. Always false.
bool fail_as_damaged(const Document *document, const Entry *entry, const char *what, Error *error);

// Each takes one blank-separated number off the front of `rest`.
bool take_number(Text *rest, double *value);
bool take_index(Text *rest, size_t bound, size_t *index);

// Writes a blank, and the number.
void put_number(Buffer *out, double value);
