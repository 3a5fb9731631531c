// Keys in a short range are ticked off in a bitmap. Others go through a hash table; where that
// would outgrow the budget, each of several passes takes one share of the hashes.
#include "distinct.h"

#include <sys/mman.h>

#include "base/memory.h"
#include "base/random.h"

enum {
    WORD_BITS = 64,
    SLOTS_A_KEY = 2, // in a table that is half full, most keys find their slot at once
    LOOK_AHEAD = 16, // keys: enough to cover a wait for main memory
};

void distinct_counter_free(DistinctCounter *counter)
{
    if (counter->words)
        munmap(counter->words, counter->capacity * sizeof *counter->words);
    counter->words = NULL;
    counter->capacity = 0;
}

// In huge pages, once it is worth one, for the words are visited at random.
static uint64_t *zeroed_words(DistinctCounter *counter, size_t count)
{
    enum { LEAST_PAGES = 64 << 10 };
    size_t size = count * sizeof *counter->words;
    if (counter->words && count <= counter->capacity)
        return memset(counter->words, 0, size);
    distinct_counter_free(counter);
    size = round_up(size, size > HUGE_PAGE / 4 ? HUGE_PAGE : LEAST_PAGES);
    counter->capacity = size / sizeof *counter->words;
    counter->words = memory_pages(size);
    return counter->words;
}

static size_t count_in_bitmap(uint64_t *bitmap, ValueReader *reader, uint64_t lowest)
{
    size_t repeats = 0;
    value_reader_rewind(reader);
    while (value_reader_next_keys(reader)) {
        const size_t count = reader->count;
        for (size_t i = 0; i < count; i++) {
            uint64_t place = reader->keys[i] - lowest, word = bitmap[place / WORD_BITS];
            repeats += word >> place % WORD_BITS & 1;
            bitmap[place / WORD_BITS] = word | 1ULL << place % WORD_BITS;
        }
    }
    return reader->set->count - repeats;
}

// A hash stands for its key, as scrambling is one-to-one. Its high bits give its slot, and its low
// bits its pass. A free slot holds 0, which is the hash of no number's key.
typedef struct {
    uint64_t *slots;
    size_t size, filled;
} HashTable;

static size_t slot_of(const HashTable *table, uint64_t hash)
{
    return (size_t)((__uint128_t)hash * table->size >> 64);
}

static size_t keep_hashes_of_pass(uint64_t *keys, size_t count, uint64_t pass, uint64_t passes)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = scramble(keys[i]);
        keys[kept] = hash;
        kept += (hash & UINT32_MAX) * passes >> 32 == pass ? 1 : 0;
    }
    return kept;
}

static HashTable add_hashes(HashTable table, const uint64_t *hashes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            __builtin_prefetch(&table.slots[slot_of(&table, hashes[i + LOOK_AHEAD])]);
        size_t slot = slot_of(&table, hashes[i]);
        while (table.slots[slot] && table.slots[slot] != hashes[i])
            slot = slot + 1 < table.size ? slot + 1 : 0;
        table.filled += table.slots[slot] ? 0 : 1;
        table.slots[slot] = hashes[i];
    }
    return table;
}

// False if the keys fall so unevenly that a pass fills its table.
static bool count_in_passes(DistinctCounter *counter, ValueReader *reader, size_t size,
                            size_t passes, size_t *distinct)
{
    *distinct = 0;
    for (size_t pass = 0; pass < passes; pass++) {
        HashTable table = {zeroed_words(counter, size), size, 0};
        value_reader_rewind(reader);
        while (value_reader_next_keys(reader)) {
            size_t count = keep_hashes_of_pass(reader->keys, reader->count, pass, passes);
            if (table.filled + count >= size)
                return false;
            table = add_hashes(table, reader->keys, count);
        }
        *distinct += table.filled;
    }
    return true;
}

bool count_distinct(DistinctCounter *counter, ValueReader *reader, size_t *distinct)
{
    const ValueSet *set = reader->set;
    size_t slots = SLOTS_A_KEY * set->count,
           size = smaller(slots, counter->budget / sizeof(uint64_t));
    uint64_t lowest = value_set_key_of(set, set->least);
    uint64_t bitmap_words = (value_set_key_of(set, set->most) - lowest) / WORD_BITS + 1;
    if (bitmap_words <= size) {
        *distinct = count_in_bitmap(zeroed_words(counter, bitmap_words), reader, lowest);
        return !reader->failed;
    }
    size_t passes = round_up(slots, size) / size;
    while (!count_in_passes(counter, reader, size, passes, distinct))
        passes *= 2;
    return !reader->failed;
}
