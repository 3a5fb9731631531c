#include "shares.h"

#include "base/memory.h"

// What waits for all the shares then takes a MiB or two.
enum { CHUNK_SIZE = 16 << 10 };

void shares_init(Shares *shares)
{
    *shares = (Shares){0};
    spool_init(&shares->spool, 1); // too little for any chunk
}

static bool store(Spool *spool, Share *share, Error *error)
{
    size_t size = share->waiting.length;
    share->waiting.length = 0;
    APPEND(share->chunks, share->chunk_count, spool->count);
    return spool_add(spool, share->waiting.bytes, size, error);
}

bool shares_add(Shares *shares, uint64_t hash, Text record, Error *error)
{
    Share *share = &shares->items[hash % SHARE_COUNT];
    buffer_put(&share->waiting, record);
    return share->waiting.length < CHUNK_SIZE || store(&shares->spool, share, error);
}

bool shares_finish(Shares *shares, Error *error)
{
    for (size_t i = 0; i < SHARE_COUNT; i++) {
        Share *share = &shares->items[i];
        if (share->waiting.length && !store(&shares->spool, share, error))
            return false;
        buffer_free(&share->waiting);
    }
    return true;
}

void shares_free(Shares *shares)
{
    for (size_t i = 0; i < SHARE_COUNT; i++) {
        free(shares->items[i].chunks);
        buffer_free(&shares->items[i].waiting);
    }
    spool_free(&shares->spool);
}
