// A column of numbers, kept in a spool for the statistics that need all of it.
//
// Packed, most columns are whole numbers in a short range, which are quick to count.
#pragma once

#include <stdint.h>

#include "base/spool.h"
#include "number/multiples.h"

// How a run of values is stored.
typedef struct {
    size_t count;
    double least, most;
    int decimals; // each is an int32_t over 10^decimals; or NOT_DECIMAL, and each is a double
} Packing;

typedef struct {
    size_t number; // in the spool
    int decimals;
} ValueChunk;

// Values, none of them NaN, in chunks of a spool that other sets may share. Zeroed, it is empty.
typedef struct {
    ValueChunk *chunks;
    size_t chunk_count, count;
    double least, most;
    int decimals; // the most that a chunk has; NOT_DECIMAL if any chunk is
} ValueSet;

// Moves the values that are not NaN to the front, and returns how many they are.
size_t keep_present(double *values, size_t count);

// Appends one value or more to `out`, without loss. Any thread may.
Packing values_pack(Buffer *out, const double *values, size_t count);

// By one thread at a time.
bool value_set_add(ValueSet *set, Spool *spool, const double *values, size_t count, Error *error);
bool value_set_add_packed(ValueSet *set, Spool *spool, const void *bytes, Packing packing,
                          Error *error);
void value_set_free(ValueSet *set);

// Each value of a set has a key. Keys rise with the values, and only equal values share one.
uint64_t value_set_key_of(const ValueSet *set, double value);
double value_set_value_of(const ValueSet *set, uint64_t key);

enum { VALUE_TILE = 1024, VALUE_LANES = 8 };

// One thread's way through a set, in order. Each tile is full but the last, so what is summed by
// tiles does not depend on how the set was cut into chunks.
typedef struct {
    const ValueSet *set;
    const Spool *spool;
    Error *error;
    bool failed;

    size_t count; // in the tile, which the caller may change
    union {
        double values[VALUE_TILE + VALUE_LANES];
        uint64_t keys[VALUE_TILE + VALUE_LANES];
    };

    size_t next_chunk;
    const char *unread; // of the present chunk
    size_t unread_count;
    int decimals;
    Buffer loaded;
} ValueReader;

void value_reader_init(ValueReader *reader, const ValueSet *set, const Spool *spool, Error *error);
void value_reader_rewind(ValueReader *reader);
void value_reader_free(ValueReader *reader);

// Both fill the tile. They are false at the end, or with `failed` set.
bool value_reader_next_values(ValueReader *reader);
bool value_reader_next_keys(ValueReader *reader);
