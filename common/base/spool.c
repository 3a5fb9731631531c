#include "base/spool.h"

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

enum { CACHE_LINE = 64, SMALL_PAGE = 64 << 10, LARGEST_SLAB = 32 << 20 };

size_t spool_budget(size_t requested)
{
    // A quarter leaves room for the other stages of the pipe, and for `make -j`.
    return requested ? requested : memory_allowed() / 4;
}

void spool_init(Spool *spool, size_t budget)
{
    *spool = (Spool){.budget = spool_budget(budget), .file = -1};
}

void *scratch_aligned(Buffer *scratch, size_t size)
{
    uintptr_t start = (uintptr_t)buffer_reserve(scratch, size + CACHE_LINE);
    return scratch->bytes + (round_up(start, CACHE_LINE) - start);
}

// Slabs double in size, so a small table never pays for a huge page. NULL past the budget.
static char *room_in_memory(Spool *spool, size_t size)
{
    size = round_up(larger(size, 1), CACHE_LINE);
    if (!spool->slab_count || spool->slab_used + size > spool->slabs[spool->slab_count - 1].size) {
        size_t left = (spool->budget - spool->held) / SMALL_PAGE * SMALL_PAGE;
        if (size > left)
            return NULL;
        size_t slab = larger(size, smaller(spool->held, LARGEST_SLAB));
        slab = smaller(round_up(slab, slab > HUGE_PAGE / 2 ? HUGE_PAGE : SMALL_PAGE), left);
        APPEND(spool->slabs, spool->slab_count, (SpoolChunk){memory_pages(slab), 0, slab});
        spool->held += slab;
        spool->slab_used = 0;
    }
    spool->slab_used += size;
    return spool->slabs[spool->slab_count - 1].memory + spool->slab_used - size;
}

bool spool_add(Spool *spool, const void *bytes, size_t size, Error *error)
{
    SpoolChunk chunk = {room_in_memory(spool, size), spool->file_size, size};
    if (chunk.memory) {
        memcpy(chunk.memory, bytes, size);
    } else {
        if (spool->file < 0 && !file_open_unnamed(&spool->file, error))
            return false;
        if (!file_write(spool->file, bytes, size))
            return fail(error,
                        "cannot keep rows in a temporary file in %s: %s\n"
                        "Set TMPDIR to a folder with more room, or raise --memory.",
                        file_temporary_folder(), strerror(errno));
        spool->file_size += (off_t)size;
    }
    APPEND(spool->chunks, spool->count, chunk);
    return true;
}

void *spool_get(const Spool *spool, size_t chunk, Buffer *scratch, Error *error)
{
    const SpoolChunk *found = &spool->chunks[chunk];
    if (found->memory)
        return found->memory;
    void *bytes = scratch_aligned(scratch, found->size);
    if (file_read_at(spool->file, bytes, found->size, found->offset))
        return bytes;
    error_set(error, STATUS_FAILED, "cannot read back a temporary file: %s", strerror(errno));
    return NULL;
}

Text spool_text(const Spool *spool, size_t chunk, Buffer *scratch, Error *error)
{
    return (Text){spool_get(spool, chunk, scratch, error), spool->chunks[chunk].size};
}

void spool_free(Spool *spool)
{
    for (size_t i = 0; i < spool->slab_count; i++)
        munmap(spool->slabs[i].memory, spool->slabs[i].size);
    if (spool->budget && spool->file >= 0)
        close(spool->file);
    free(spool->slabs);
    free(spool->chunks);
    *spool = (Spool){0};
}
