// Chunks of bytes kept for a later pass: in memory up to a budget, then in an unnamed file.
// One thread adds; afterwards any number may get.
#pragma once

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    char *memory; // NULL where the chunk is in the file
    off_t offset;
    size_t size;
} SpoolChunk;

typedef struct {
    size_t budget, held;
    SpoolChunk *chunks, *slabs;
    size_t count, slab_count, slab_used;
    int file;
    off_t file_size;
} Spool;

// A budget of 0 stands for the default, a safe share of what the process may use.
size_t spool_budget(size_t requested);

void spool_init(Spool *spool, size_t budget);
bool spool_add(Spool *spool, const void *bytes, size_t size, Error *error);

// The chunk, not to be changed. It lies in `scratch` if it had to be read; NULL if that failed.
void *spool_get(const Spool *spool, size_t chunk, Buffer *scratch, Error *error);
Text spool_text(const Spool *spool, size_t chunk, Buffer *scratch, Error *error); // likewise
void spool_free(Spool *spool);

// Scratch memory aligned as chunks are, to a cache line. Earlier contents are lost.
void *scratch_aligned(Buffer *scratch, size_t size);
