// Keys in a short range are ticked off in a bitmap. Others go through a hash table; where that
// outgrows the budget, they are dealt into shares, and each share is counted by itself.
#include "distinct.h"

#include <sys/mman.h>

#include "base/memory.h"
#include "base/random.h"
#include "shares.h"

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

// A hash stands for its key, as scrambling is one-to-one. A free slot holds 0, which is the
// hash of no number's key.
typedef struct {
    uint64_t *slots;
    size_t size, filled;
} HashTable;

static size_t slot_of(const HashTable *table, uint64_t hash)
{
    return (size_t)((__uint128_t)hash * table->size >> 64);
}

// Moves the hashes of the tile's keys to its front, but for huge numbers', and returns how many.
static size_t hash_tile(ValueReader *reader)
{
    const ValueSet *set = reader->set;
    const uint64_t low = is_huge(set->least) ? value_set_key_of(set, -FIRST_HUGE) : 0;
    const uint64_t high = is_huge(set->most) ? value_set_key_of(set, FIRST_HUGE) : UINT64_MAX;
    const size_t count = reader->count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = reader->keys[i];
        reader->keys[kept] = scramble(key);
        kept += key > low && key < high ? 1 : 0;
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

// Room for so many keys, or else the whole budget.
static HashTable table_for(DistinctCounter *counter, size_t count)
{
    size_t size = smaller(SLOTS_A_KEY * count, counter->budget / sizeof(uint64_t));
    return (HashTable){zeroed_words(counter, size), size, 0};
}

// Searches grow long in a table that is over three quarters full.
static bool has_room(const HashTable *table, size_t count)
{
    return 4 * (table->filled + count) <= 3 * table->size;
}

// False if they do not fit.
static bool count_in_table(DistinctCounter *counter, ValueReader *reader, size_t *distinct)
{
    HashTable table = table_for(counter, reader->set->count);
    value_reader_rewind(reader);
    while (value_reader_next_keys(reader)) {
        size_t count = hash_tile(reader);
        if (!has_room(&table, count))
            return false;
        table = add_hashes(table, reader->keys, count);
    }
    *distinct += table.filled;
    return true;
}

static bool deal_values(Shares *shares, ValueReader *reader, size_t depth)
{
    value_reader_rewind(reader);
    while (value_reader_next_values(reader)) {
        for (size_t i = 0; i < reader->count; i++) {
            double value = reader->values[i] + 0.0; // -0 must fall with 0
            uint64_t bits;
            memcpy(&bits, &value, sizeof bits);
            uint64_t hash = scramble(bits + scramble(depth + 1));
            if (!is_huge(value) &&
                !shares_add(shares, hash, (Text){(char *)&value, sizeof value}, reader->error))
                return false;
        }
    }
    return !reader->failed && shares_finish(shares, reader->error);
}

// The share's own extremes are not known, but it has no huge number, which is all that matters.
static ValueSet set_of_share(const Share *share, const Spool *spool)
{
    ValueSet set = {.decimals = NOT_DECIMAL};
    for (size_t i = 0; i < share->chunk_count; i++) {
        APPEND(set.chunks, set.chunk_count, (ValueChunk){share->chunks[i], NOT_DECIMAL});
        set.count += spool->chunks[share->chunks[i]].size / sizeof(double);
    }
    return set;
}

// Adds to `distinct`.
static bool count_by_hashes(DistinctCounter *counter, ValueReader *reader, size_t depth,
                            size_t *distinct)
{
    if (!reader->set->count || count_in_table(counter, reader, distinct))
        return !reader->failed;
    Shares shares;
    shares_init(&shares);
    bool ok = deal_values(&shares, reader, depth);
    for (size_t i = 0; ok && i < SHARE_COUNT; i++) {
        ValueSet set = set_of_share(&shares.items[i], &shares.spool);
        ValueReader share;
        value_reader_init(&share, &set, &shares.spool, reader->error);
        ok = count_by_hashes(counter, &share, depth + 1, distinct);
        value_reader_free(&share);
        value_set_free(&set);
    }
    shares_free(&shares);
    return ok;
}

bool count_distinct(DistinctCounter *counter, ValueReader *reader, size_t *distinct)
{
    const ValueSet *set = reader->set;
    size_t room = smaller(SLOTS_A_KEY * set->count, counter->budget / sizeof(uint64_t));
    uint64_t lowest = value_set_key_of(set, set->least);
    uint64_t bitmap_words = (value_set_key_of(set, set->most) - lowest) / WORD_BITS + 1;
    *distinct = 0;
    if (bitmap_words > room || is_huge(set->least) || is_huge(set->most))
        return count_by_hashes(counter, reader, 0, distinct);
    *distinct = count_in_bitmap(zeroed_words(counter, bitmap_words), reader, lowest);
    return !reader->failed;
}
