// How one file is written, as told from its first records.
#pragma once

#include "base/context.h"
#include "base/names.h"
#include "table/marks.h"
#include "table/source.h"

typedef struct {
    Text name;
    char *unit; // from a row of units; else NULL
    const Marks *marks;
    const char *doubtful_mark; // a default mark that may be one of its labels; else NULL
    bool is_text;
    bool is_identifier; // text, with nearly every value different
    bool is_one_word;   // text on the evidence of one word, which may yet prove a missing mark
} Column;

// The records above the data, which come again where files were joined by cat.
typedef struct {
    Names records;         // each as its fields, joined
    Names openers;         // the first filled field of each
    uint64_t lengths[256]; // a cheaper filter still: by first byte, the lengths of those
} Repeats;

typedef struct {
    const char *name; // the file's
    char separator, point;
    bool groups_thousands; // so 1,234 is no doubt
    Column *columns;
    size_t width;  // how many columns there are
    size_t widest; // rows may have empty fields up to here
    size_t first_line;
    Repeats repeats;
} Dialect;

// Reads what stands above the data, and leaves the source at the first row.
bool dialect_find(Dialect *dialect, Source *source, const TableOptions *options,
                  const MarkRules *rules, const Context *context, Error *error);
void dialect_free(Dialect *dialect);

static inline bool repeats_may_start(const Repeats *repeats, Text first_filled)
{
    return repeats->lengths[(unsigned char)first_filled.bytes[0]] >> (first_filled.length % 64) & 1;
}

// Builds the form in which a record is looked up, one field at a time.
void repeats_join(Buffer *joined, Text field);
