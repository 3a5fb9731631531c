#include "base/names.h"

#include <ctype.h>

#include "base/memory.h"
#include "base/random.h"

static inline uint64_t load(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

// Up to 8 bytes, this is one-to-one among texts of one length, so they need no comparing.
static inline uint64_t hash_of(Text text)
{
    const char *bytes = text.bytes;
    size_t length = text.length;
    uint64_t hash = 0;
    if (length > 8) {
        for (size_t i = 0; i + 8 < length; i += 8)
            hash = scramble(hash ^ load(bytes + i, 8));
        hash ^= load(bytes + length - 8, 8);
    } else if (length >= 4) {
        hash = load(bytes, 4) | load(bytes + length - 4, 4) << 32;
    } else if (length) {
        hash =
            load(bytes, 1) | load(bytes + length / 2, 1) << 8 | load(bytes + length - 1, 1) << 16;
    }
    return scramble(hash + length);
}

static inline uint32_t *first_slot(const Names *names, uint64_t hash)
{
    return &names->slots[hash & (names->slot_count - 1)];
}

static inline uint32_t *slot_for(const Names *names, Text text, uint64_t hash)
{
    for (size_t probe = hash;; probe++) {
        uint32_t *slot = first_slot(names, probe);
        if (!*slot)
            return slot;
        const NameEntry *entry = &names->entries[*slot - 1];
        if (entry->hash == hash && entry->length == text.length &&
            (text.length <= 8 || text_equal(text, names_text(names, *slot - 1))))
            return slot;
    }
}

static void grow_slots(Names *names)
{
    free(names->slots);
    names->slot_count = larger(64, 2 * names->slot_count);
    names->slots = NEW(uint32_t, names->slot_count);
    for (size_t i = 0; i < names->count; i++) {
        if (i + NAMES_BATCH < names->count)
            __builtin_prefetch(first_slot(names, names->entries[i + NAMES_BATCH].hash));
        uint64_t probe = names->entries[i].hash;
        while (*first_slot(names, probe))
            probe++;
        *first_slot(names, probe) = (uint32_t)i + 1;
    }
}

static inline size_t add_hashed(Names *names, Text text, uint64_t hash)
{
    if (4 * names->count >= names->slot_count)
        grow_slots(names);
    uint32_t *slot = slot_for(names, text, hash);
    if (!*slot) {
        APPEND(names->entries, names->count, (NameEntry){names->pool.length, text.length, hash});
        buffer_put(&names->pool, text);
        buffer_put_char(&names->pool, '\0');
        *slot = (uint32_t)names->count;
    }
    return *slot - 1;
}

size_t names_add(Names *names, Text text)
{
    return add_hashed(names, text, hash_of(text));
}

void names_add_all(Names *names, const Names *more)
{
    for (size_t i = 0; i < more->count; i++)
        names_add(names, names_text(more, i));
}

// Asks the cache for the slots that the texts lead to, and then for the entries in those.
static void hash_batch(const Names *names, const Text *texts, size_t count, uint64_t *hashes)
{
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(texts[i]);
        if (names->count)
            __builtin_prefetch(first_slot(names, hashes[i]));
    }
    if (!names->count)
        return;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&names->entries[larger(*first_slot(names, hashes[i]), 1) - 1].hash);
}

void names_add_batch(Names *names, const Text *texts, size_t count, size_t *numbers)
{
    uint64_t hashes[NAMES_BATCH];
    hash_batch(names, texts, count, hashes);
    for (size_t i = 0; i < count; i++)
        numbers[i] = add_hashed(names, texts[i], hashes[i]);
}

void names_find_batch(const Names *names, const Text *texts, size_t count, size_t *numbers)
{
    uint64_t hashes[NAMES_BATCH];
    hash_batch(names, texts, count, hashes);
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = names->count ? *slot_for(names, texts[i], hashes[i]) : 0;
        numbers[i] = slot ? slot - 1 : NOT_FOUND;
    }
}

size_t names_find(const Names *names, Text text)
{
    uint32_t slot = names->count ? *slot_for(names, text, hash_of(text)) : 0;
    return slot ? slot - 1 : NOT_FOUND;
}

void names_free(Names *names)
{
    free(names->entries);
    free(names->slots);
    buffer_free(&names->pool);
    *names = (Names){0};
}

// Levenshtein's distance, blind to case, over the start of each text.
static size_t edit_distance(Text a, Text b)
{
    enum { COMPARED = 64 };
    size_t rows = smaller(a.length, COMPARED), columns = smaller(b.length, COMPARED);
    size_t cost[COMPARED + 1];
    for (size_t j = 0; j <= columns; j++)
        cost[j] = j;
    for (size_t i = 0; i < rows; i++) {
        size_t diagonal = cost[0]++;
        for (size_t j = 0; j < columns; j++) {
            bool differ = tolower((unsigned char)a.bytes[i]) != tolower((unsigned char)b.bytes[j]);
            size_t replacing = differ ? diagonal + 1 : diagonal;
            size_t best = smaller(replacing, smaller(cost[j], cost[j + 1]) + 1);
            diagonal = cost[j + 1];
            cost[j + 1] = best;
        }
    }
    return cost[columns];
}

size_t names_nearest(const Names *names, Text wanted)
{
    size_t nearest = NOT_FOUND, least = wanted.length / 2 + 1;
    for (size_t i = 0; i < names->count; i++) {
        size_t distance = edit_distance(wanted, names_text(names, i));
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}
