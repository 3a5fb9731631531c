// A set of texts, numbered in the order of their arrival. Zeroed, it is empty.
#pragma once

#include <stdint.h>

#include "base/text.h"

#define NOT_FOUND SIZE_MAX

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
void names_free(Names *names);

// Ends with a NUL, and lives until the next names_add.
static inline Text names_text(const Names *names, size_t number)
{
    return (Text){names->pool.bytes + names->entries[number].start, names->entries[number].length};
}

// The name that `wanted` is most likely a slip for, or NOT_FOUND where none is near.
size_t names_nearest(const Names *names, Text wanted);
