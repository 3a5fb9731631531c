#include "number/values.h"

#include <math.h>

#include "base/memory.h"
#include "number/keys.h"

size_t keep_present(double *values, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        values[kept] = values[i];
        kept += isnan(values[i]) ? 0 : 1;
    }
    return kept;
}

static Packing as_doubles(const double *values, size_t count)
{
    double least = values[0], most = values[0];
    for (size_t i = 0; i < count; i++) {
        least = values[i] < least ? values[i] : least;
        most = values[i] > most ? values[i] : most;
    }
    return (Packing){count, least, most, NOT_DECIMAL};
}

static Packing as_multiples(const int32_t *multiples, size_t count, int decimals)
{
    int32_t least = multiples[0], most = multiples[0];
    size_t whole = count / VALUE_LANES * VALUE_LANES;
    for (size_t i = 0; i < whole; i++) {
        least = multiples[i] < least ? multiples[i] : least;
        most = multiples[i] > most ? multiples[i] : most;
    }
    for (size_t i = whole; i < count; i++) {
        least = multiples[i] < least ? multiples[i] : least;
        most = multiples[i] > most ? multiples[i] : most;
    }
    double scale = multiples_scale(decimals);
    return (Packing){count, least / scale, most / scale, decimals};
}

Packing values_pack(Buffer *out, const double *values, size_t count)
{
    // Each size is a multiple of an int32_t's, so the room is aligned for one.
    int32_t *multiples = (int32_t *)buffer_reserve(out, count * sizeof *multiples);
    int decimals = multiples_pack(multiples, values, count);
    if (decimals != NOT_DECIMAL) {
        out->length += count * sizeof *multiples;
        return as_multiples(multiples, count, decimals);
    }
    buffer_put(out, (Text){(const char *)values, count * sizeof *values});
    return as_doubles(values, count);
}

static size_t bytes_each(int decimals)
{
    return decimals == NOT_DECIMAL ? sizeof(double) : sizeof(int32_t);
}

bool value_set_add_packed(ValueSet *set, Spool *spool, const void *bytes, Packing packing,
                          Error *error)
{
    if (!set->count || packing.least < set->least)
        set->least = packing.least;
    if (!set->count || packing.most > set->most)
        set->most = packing.most;
    if (set->decimals != NOT_DECIMAL &&
        (packing.decimals == NOT_DECIMAL || packing.decimals > set->decimals))
        set->decimals = packing.decimals;
    // Up to 15 digits, a multiple of the last place and its double each give the other exactly.
    if (set->decimals != NOT_DECIMAL &&
        fmax(-set->least, set->most) * multiples_scale(set->decimals) >= 1e15)
        set->decimals = NOT_DECIMAL;
    set->count += packing.count;
    APPEND(set->chunks, set->chunk_count, (ValueChunk){spool->count, packing.decimals});
    return spool_add(spool, bytes, packing.count * bytes_each(packing.decimals), error);
}

bool value_set_add(ValueSet *set, Spool *spool, const double *values, size_t count, Error *error)
{
    return !count || value_set_add_packed(set, spool, values, as_doubles(values, count), error);
}

void value_set_free(ValueSet *set)
{
    free(set->chunks);
    *set = (ValueSet){0};
}

uint64_t value_set_key_of(const ValueSet *set, double value)
{
    if (set->decimals == NOT_DECIMAL)
        return key_of_double(value);
    return (uint64_t)llround(value * multiples_scale(set->decimals)) + KEY_TOP_BIT;
}

double value_set_value_of(const ValueSet *set, uint64_t key)
{
    if (set->decimals != NOT_DECIMAL)
        return (double)(int64_t)(key - KEY_TOP_BIT) / multiples_scale(set->decimals);
    return double_of_key(key);
}

void value_reader_init(ValueReader *reader, const ValueSet *set, const Spool *spool, Error *error)
{
    *reader = (ValueReader){.set = set, .spool = spool, .error = error};
}

void value_reader_rewind(ValueReader *reader)
{
    reader->next_chunk = reader->unread_count = 0;
}

void value_reader_free(ValueReader *reader)
{
    buffer_free(&reader->loaded);
}

// An inner loop of fixed length is what the compiler turns into vector code.
static void unpack_keys(uint64_t *restrict out, const int32_t *restrict multiples, size_t count,
                        uint32_t factor)
{
    // Made unsigned for the product, which every processor then has a vector instruction for.
    const uint32_t bias = 1U << 31;
    const uint64_t origin = KEY_TOP_BIT - (uint64_t)bias * factor;
    size_t whole = count / VALUE_LANES * VALUE_LANES;
    for (size_t i = 0; i < whole; i++)
        out[i] = (uint64_t)((uint32_t)multiples[i] + bias) * factor + origin;
    for (size_t i = whole; i < count; i++)
        out[i] = (uint64_t)((uint32_t)multiples[i] + bias) * factor + origin;
}

static bool load_next_chunk(ValueReader *reader)
{
    if (reader->failed || reader->next_chunk == reader->set->chunk_count)
        return false;
    ValueChunk chunk = reader->set->chunks[reader->next_chunk++];
    reader->unread = spool_get(reader->spool, chunk.number, &reader->loaded, reader->error);
    if (!reader->unread) {
        reader->failed = true;
        return false;
    }
    reader->decimals = chunk.decimals;
    reader->unread_count = reader->spool->chunks[chunk.number].size / bytes_each(chunk.decimals);
    return true;
}

static bool fill_tile(ValueReader *reader, bool with_decimal_keys)
{
    reader->count = 0;
    while (reader->count < VALUE_TILE) {
        if (!reader->unread_count && !load_next_chunk(reader))
            break;
        size_t count = smaller(reader->unread_count, VALUE_TILE - reader->count);
        const int32_t *multiples = (const int32_t *)reader->unread;
        if (with_decimal_keys)
            unpack_keys(reader->keys + reader->count, multiples, count,
                        (uint32_t)multiples_scale(reader->set->decimals - reader->decimals));
        else if (reader->decimals != NOT_DECIMAL)
            multiples_unpack(reader->values + reader->count, multiples, count, reader->decimals);
        else
            memcpy(reader->values + reader->count, reader->unread, count * sizeof(double));
        reader->count += count;
        reader->unread += count * bytes_each(reader->decimals);
        reader->unread_count -= count;
    }
    return reader->count && !reader->failed;
}

bool value_reader_next_values(ValueReader *reader)
{
    return fill_tile(reader, false);
}

bool value_reader_next_keys(ValueReader *reader)
{
    if (reader->set->decimals != NOT_DECIMAL)
        return fill_tile(reader, true);
    if (!fill_tile(reader, false))
        return false;
    const size_t padded = round_up(reader->count, VALUE_LANES);
    for (size_t i = 0; i < padded; i++)
        reader->keys[i] = key_of_double(reader->values[i]);
    return true;
}
