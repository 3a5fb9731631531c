// How threads turn labels into the codes of shared levels.
#pragma once

#include "csv/block.h"
#include "term/levels.h"

enum { UNRESOLVED = NO_LEVEL - 1 };

// One thread's memory of the labels it has met, as they were written. Hashing is done in
// parallel; only a label's first sight needs the shared levels, and so its turn.
typedef struct {
    Names written;
    int32_t *code; // for each, a shared level's number, or UNRESOLVED
    bool holds_codes;
    bool keeps_case; // of true and false, which are otherwise merged with a level of another case
} LabelCache;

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
