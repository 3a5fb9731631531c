// The records above a file's data, which come again where files were joined by cat.
#pragma once

#include "base/names.h"

// Zeroed, it holds none. A row is put to three tests, the cheapest first.
typedef struct {
    uint64_t lengths[256]; // by an opener's first byte, a bit for its length modulo 64
    Names openers;         // the first filled field of each record
    Names records;         // each as its filled fields, with a NUL after each
} HeaderLines;

// Builds the form in which a record is kept and looked up, one field at a time.
void repeats_join(Buffer *joined, Text field);

// Keeps a joined record, and frees the buffer.
void repeats_add(HeaderLines *repeats, Buffer *joined);
void repeats_free(HeaderLines *repeats);

static inline bool repeats_may_start(const HeaderLines *repeats, Text first_filled)
{
    uint64_t lengths = repeats->lengths[(unsigned char)first_filled.bytes[0]];
    return (lengths >> (first_filled.length % 64)) & 1;
}
