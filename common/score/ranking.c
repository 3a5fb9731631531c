#include "score/ranking.h"

#include "base/memory.h"

enum {
    CHUNK = 1024,
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    KEY_PLACES = 6,
    PLACES = KEY_PLACES + 3
};

static const uint64_t sign_bit = 1ULL << 63;

// Its own inverse: a positive double's bits are turned over, so that greater ones come first.
static uint64_t reorder(uint64_t bits)
{
    return bits & sign_bit ? bits : ~bits & ~sign_bit;
}

void ranking_init(Ranking *ranking, size_t memory)
{
    // Sorting needs a second array, and growing one may briefly need a third.
    *ranking = (Ranking){.limit = larger(spool_budget(memory) / (3 * sizeof(Ranked)), 16 * CHUNK)};
    spool_init(&ranking->runs, 1);
}

static size_t digit_of(const Ranked *item, int place)
{
    uint64_t part = place < KEY_PLACES ? item->key >> (DIGIT_BITS * place)
                                       : item->group >> (DIGIT_BITS * (place - KEY_PLACES));
    return part & (DIGITS - 1);
}

// By radix, passing over any digit that all items share.
static void sort_held(Ranking *ranking)
{
    size_t(*starts)[DIGITS] = memory_zeroed(PLACES, sizeof *starts);
    RESIZE(ranking->spare, ranking->capacity);
    uint32_t groups = 0;
    for (size_t i = 0; i < ranking->count; i++)
        groups |= ranking->held[i].group;
    int places = groups ? PLACES : KEY_PLACES;
    for (size_t i = 0; i < ranking->count; i++)
        for (int place = 0; place < places; place++)
            starts[place][digit_of(&ranking->held[i], place)]++;
    for (int place = 0; ranking->count && place < places; place++) {
        if (starts[place][digit_of(ranking->held, place)] == ranking->count)
            continue;
        for (size_t digit = 0, start = 0; digit < DIGITS; digit++) {
            start += starts[place][digit];
            starts[place][digit] = start - starts[place][digit];
        }
        Ranked *from = ranking->held, *to = ranking->spare;
        for (size_t i = 0; i < ranking->count; i++)
            to[starts[place][digit_of(&from[i], place)]++] = from[i];
        ranking->held = to;
        ranking->spare = from;
    }
    free(starts);
}

static bool spill(Ranking *ranking, Error *error)
{
    sort_held(ranking);
    for (size_t done = 0; done < ranking->count; done += CHUNK)
        if (!spool_add(&ranking->runs, ranking->held + done,
                       smaller(CHUNK, ranking->count - done) * sizeof(Ranked), error))
            return false;
    APPEND(ranking->run_ends, ranking->run_count, ranking->runs.count);
    ranking->count = 0;
    return true;
}

bool ranking_add(Ranking *ranking, double score, uint32_t group, uint32_t label, Error *error)
{
    if (ranking->count == ranking->limit && !spill(ranking, error))
        return false;
    if (ranking->count == ranking->capacity)
        RESIZE(ranking->held,
               ranking->capacity = smaller(2 * ranking->capacity + CHUNK, ranking->limit));
    uint64_t bits;
    memcpy(&bits, &(double){score + 0.0}, sizeof bits);
    ranking->held[ranking->count++] = (Ranked){reorder(bits), group, label};
    return true;
}

void ranking_free(Ranking *ranking)
{
    free(ranking->held);
    free(ranking->spare);
    free(ranking->run_ends);
    spool_free(&ranking->runs);
}

typedef struct {
    const Ranked *next, *end;
    size_t chunk, last_chunk;
    Buffer loaded;
} Cursor;

static bool precedes(const Ranked *a, const Ranked *b)
{
    return a->group != b->group ? a->group < b->group : a->key < b->key;
}

static bool load_chunk(const Ranking *ranking, Cursor *cursor, Error *error)
{

    cursor->next = spool_get(&ranking->runs, cursor->chunk, &cursor->loaded, error);
    cursor->end = cursor->next
                      ? cursor->next + ranking->runs.chunks[cursor->chunk++].size / sizeof(Ranked)
                      : NULL;
    return cursor->next;
}

static void sift_down(Cursor *heap, size_t count, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && precedes(heap[child + 1].next, heap[child].next);
        if (!precedes(heap[child].next, heap[at].next))
            return;
        Cursor parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

bool ranking_sweep(Ranking *ranking, uint32_t positive,
                   void (*visit)(void *context, const Tie *tie), void *context, Error *error)
{
    sort_held(ranking);
    Cursor *heap = NEW(Cursor, ranking->run_count + 1);
    size_t count = 0;
    bool ok = true;
    for (; count < ranking->run_count; count++) {
        heap[count] = (Cursor){.chunk = count ? ranking->run_ends[count - 1] : 0,
                               .last_chunk = ranking->run_ends[count]};
        ok = ok && load_chunk(ranking, &heap[count], error);
    }
    if (ranking->count)
        heap[count++] = (Cursor){ranking->held, ranking->held + ranking->count};
    for (size_t at = count; ok && at--;)
        sift_down(heap, count, at);
    while (ok && count) {
        Ranked first = *heap->next;
        size_t tally[2] = {0};
        while (ok && count && !precedes(&first, heap->next)) {
            tally[heap->next++->label == positive]++;
            if (heap->next == heap->end && heap->chunk < heap->last_chunk)
                ok = load_chunk(ranking, heap, error);
            if (ok && heap->next == heap->end) {
                buffer_free(&heap->loaded);
                *heap = heap[--count];
            }
            sift_down(heap, ok ? count : 0, 0);
        }
        Tie tie = {first.group, 0, (double)tally[1], (double)tally[0]};
        memcpy(&tie.score, &(uint64_t){reorder(first.key)}, sizeof tie.score);
        visit(context, &tie);
    }
    for (size_t i = 0; i < count; i++)
        buffer_free(&heap[i].loaded);
    free(heap);
    return ok;
}
