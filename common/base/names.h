// A set of texts, numbered in the order of their arrival. Zeroed, it is empty.
#pragma once

#include <stdint.h>

#include "base/text.h"

#define NOT_FOUND SIZE_MAX

// In place of a level's number, for a missing label.
enum { NO_LEVEL = -1 };

typedef struct {
    size_t start, length;
    uint64_t hash;
} NameEntry;

typedef struct {
    size_t count;
    NameEntry *entries;
    Buffer pool;
    uint32_t *slots; // an entry's number plus 1, or 0 where free
    size_t slot_count;
} Names;

size_t names_add(Names *names, Text text);        // its number, new or old
size_t names_find(const Names *names, Text text); // its number, or NOT_FOUND
void names_add_all(Names *names, const Names *more);

// Faster than one at a time where the names are too many for the processor's cache, since the
// look-ups then wait for memory together. No text may lie in the names' own pool.
enum { NAMES_BATCH = 64 };
void names_add_batch(Names *names, const Text *texts, size_t count, size_t *numbers);
void names_find_batch(const Names *names, const Text *texts, size_t count, size_t *numbers);

// Whether they are so many.
static inline bool names_are_many(const Names *names)
{
    return names->count > 2048;
}

void names_free(Names *names);

// Ends with a NUL, and lives until the next names_add.
static inline Text names_text(const Names *names, size_t number)
{
    return (Text){names->pool.bytes + names->entries[number].start, names->entries[number].length};
}

// For a loop that reads names in the order listed, and has come to place `at`.
// Left as a call, it would be dropped for having no effect.
__attribute__((always_inline)) static inline void
names_read_ahead(const Names *names, const size_t *order, size_t at, size_t count)
{
    enum { AHEAD = 8 };
    if (at + 2 * (size_t)AHEAD >= count)
        return;
    __builtin_prefetch(&names->entries[order[at + 2 * (size_t)AHEAD]]);
    __builtin_prefetch(names_text(names, order[at + AHEAD]).bytes);
}

// The name that `wanted` is most likely a slip for, or NOT_FOUND where none is near.
size_t names_nearest(const Names *names, Text wanted);
