// Labels: when two are the same, how they sort, and how threads turn them into codes.
#pragma once

#include "base/names.h"
#include "csv/block.h"

// True unless the label is text, or a run of digits too long for a double to tell from others.
bool label_is_number(Text label, double *value);

// 1.0 is 1, and text is in Unicode NFC. The result lies in `scratch`, or is the label itself.
Text label_normalised(Text label, char point, Buffer *scratch);

// The same for a column of codes, where 038 is not 38. Only a decimal comma becomes a point.
Text code_normalised(Text label, char point, Buffer *scratch);

// The levels' numbers in sort order: by value if all are numbers, else by letter, whatever its
// case. An empty label is first. The caller frees the list.
size_t *levels_sorted(const Names *levels);

// Finds two levels that differ only in case.
bool levels_differ_in_case(const Names *levels, size_t *first, size_t *second);

// Or in width, in what cannot be seen, or in a last full stop.
bool levels_look_alike(const Names *levels, size_t *first, size_t *second);

enum { NO_LEVEL = -1, UNRESOLVED = -2 };

// One thread's memory of the labels it has met, as they were written. Hashing is done in
// parallel; only a label's first sight needs the shared levels, and so its turn.
typedef struct {
    Names written;
    int32_t *code; // for each, a shared level's number, or UNRESOLVED
    bool holds_codes;
} LabelCache;

static inline Text label_or_code_normalised(Text label, bool is_code, char point, Buffer *scratch)
{
    return is_code ? code_normalised(label, point, scratch)
                   : label_normalised(label, point, scratch);
}

void label_cache_grow(LabelCache *cache);
void label_cache_free(LabelCache *cache);

// The label's number in the cache, or NO_LEVEL for an empty one.
static inline int32_t label_cache_add(LabelCache *cache, Text label)
{
    if (!label.length)
        return NO_LEVEL;
    size_t known = cache->written.count, number = names_add(&cache->written, label);
    if (number == known)
        label_cache_grow(cache);
    return (int32_t)number;
}

// The same for the fields of a column. Returns how many are empty.
size_t label_cache_add_all(LabelCache *cache, FieldStrip fields, size_t rows, int32_t *codes);

// The same for up to NAMES_BATCH labels, which is faster where the cache has many.
void label_cache_add_batch(LabelCache *cache, const Text *labels, size_t count, int32_t *codes);

// Between blocks, empties a cache that has grown so large that it saves little, since every thread
// would else come to hold every label.
void label_cache_trim(LabelCache *cache);

// Resolves those from number `first` on that are among `levels` just as they were written.
void label_cache_find_as_written(LabelCache *cache, size_t first, const Names *levels);

// Turns numbers in the cache into numbers among `levels`, which gains those it lacks.
void label_cache_resolve(LabelCache *cache, char point, Names *levels, int32_t *codes,
                         size_t count);
