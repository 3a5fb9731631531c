#include "score/ranking.h"

#include "base/double_double.h"
#include "base/memory.h"
#include "number/keys.h"

enum { CHUNK_RECORDS = 1024 };

// The sort is by radix, least digit first: six digits of the key, and then three of the group.
enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, KEY_PLACES = 6, PLACES = KEY_PLACES + 3 };

typedef struct {
    Ranked ranked;
    RankedSize size;
} WeightedRecord;

// Turned over, so that greater scores come first.
static uint64_t key_of_score(double score)
{
    return ~key_of_double(score);
}

static double score_of_key(uint64_t key)
{
    return double_of_key(~key);
}

void ranking_init(Ranking *ranking, bool weighted, size_t memory)
{
    size_t record_size = weighted ? sizeof(WeightedRecord) : sizeof(Ranked);
    // Sorting needs a second array, and growing one may briefly need a third.
    size_t limit = larger(spool_budget(memory) / (3 * record_size), 16 * CHUNK_RECORDS);
    *ranking = (Ranking){.weighted = weighted, .record_size = record_size, .limit = limit};
    spool_init(&ranking->runs, 1);
}

static Ranked *held_record(const Ranking *ranking, size_t number)
{
    return (Ranked *)(ranking->held + number * ranking->record_size);
}

static size_t digit_of(const Ranked *record, int place)
{
    if (place < KEY_PLACES)
        return (record->key >> (DIGIT_BITS * place)) % DIGITS;
    return (record->group >> (DIGIT_BITS * (place - KEY_PLACES))) % DIGITS;
}

// `starts` comes with the number of records that have each digit.
static void sort_by_digit(Ranking *ranking, int place, size_t *starts)
{
    size_t start = 0;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        size_t records = starts[digit];
        starts[digit] = start;
        start += records;
    }
    char *from = ranking->held, *to = ranking->spare;
    size_t count = ranking->count;
    if (ranking->weighted) {
        const WeightedRecord *records = (const WeightedRecord *)from;
        for (size_t i = 0; i < count; i++)
            ((WeightedRecord *)to)[starts[digit_of(&records[i].ranked, place)]++] = records[i];
    } else {
        const Ranked *records = (const Ranked *)from;
        for (size_t i = 0; i < count; i++)
            ((Ranked *)to)[starts[digit_of(&records[i], place)]++] = records[i];
    }
    ranking->held = to;
    ranking->spare = from;
}

static void sort_held(Ranking *ranking)
{
    size_t count = ranking->count;
    if (!count)
        return;
    ranking->spare = memory_resize(ranking->spare, ranking->capacity, ranking->record_size);
    uint32_t group_bits = 0;
    for (size_t i = 0; i < count; i++)
        group_bits |= held_record(ranking, i)->group;
    int places = group_bits ? PLACES : KEY_PLACES;

    size_t(*counts)[DIGITS] = memory_zeroed(PLACES, sizeof *counts);
    for (size_t i = 0; i < count; i++) {
        Ranked record = *held_record(ranking, i);
        for (int place = 0; place < places; place++)
            counts[place][digit_of(&record, place)]++;
    }
    for (int place = 0; place < places; place++) {
        bool shared_by_all = counts[place][digit_of(held_record(ranking, 0), place)] == count;
        if (!shared_by_all)
            sort_by_digit(ranking, place, counts[place]);
    }
    free(counts);
}

static bool spill(Ranking *ranking, Error *error)
{
    sort_held(ranking);
    for (size_t done = 0; done < ranking->count; done += CHUNK_RECORDS) {
        size_t size = smaller(CHUNK_RECORDS, ranking->count - done) * ranking->record_size;
        if (!spool_add(&ranking->runs, held_record(ranking, done), size, error))
            return false;
    }
    APPEND(ranking->run_ends, ranking->run_count, ranking->runs.count);
    ranking->count = 0;
    return true;
}

bool ranking_add(Ranking *ranking, double score, uint32_t group, uint32_t label, RankedSize size,
                 Error *error)
{
    if (ranking->count == ranking->limit && !spill(ranking, error))
        return false;
    if (ranking->count == ranking->capacity) {
        ranking->capacity = smaller(2 * ranking->capacity + CHUNK_RECORDS, ranking->limit);
        ranking->held = memory_resize(ranking->held, ranking->capacity, ranking->record_size);
    }
    Ranked *record = held_record(ranking, ranking->count++);
    *record = (Ranked){key_of_score(score), group, label};
    if (ranking->weighted)
        ((WeightedRecord *)record)->size = size;
    return true;
}

void ranking_free(Ranking *ranking)
{
    free(ranking->held);
    free(ranking->spare);
    free(ranking->run_ends);
    spool_free(&ranking->runs);
}

// A place in a sorted run.
typedef struct {
    const char *next, *end;  // within the chunk at hand
    size_t chunk, chunk_end; // those still to be loaded
    Buffer loaded;
} Cursor;

// The runs that have records left, as a heap with the earliest record on top.
typedef struct {
    const Ranking *ranking;
    Cursor *heap;
    size_t count;
} Merge;

static const Ranked *record_at(const Cursor *cursor)
{
    return (const Ranked *)cursor->next;
}

static bool precedes(const Ranked *a, const Ranked *b)
{
    return a->group != b->group ? a->group < b->group : a->key < b->key;
}

static bool load_chunk(const Ranking *ranking, Cursor *cursor, Error *error)
{
    cursor->next = spool_get(&ranking->runs, cursor->chunk, &cursor->loaded, error);
    if (!cursor->next)
        return false;
    cursor->end = cursor->next + ranking->runs.chunks[cursor->chunk].size;
    cursor->chunk++;
    return true;
}

static void sift_down(Merge *merge, size_t at)
{
    Cursor *heap = merge->heap;
    while (2 * at + 1 < merge->count) {
        size_t child = 2 * at + 1;
        if (child + 1 < merge->count &&
            precedes(record_at(&heap[child + 1]), record_at(&heap[child])))
            child++;
        if (!precedes(record_at(&heap[child]), record_at(&heap[at])))
            return;
        Cursor parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
        at = child;
    }
}

static bool merge_start(Merge *merge, const Ranking *ranking, Error *error)
{
    *merge = (Merge){ranking, NEW(Cursor, ranking->run_count + 1), 0};
    size_t first_chunk = 0;
    for (size_t run = 0; run < ranking->run_count; run++) {
        Cursor *cursor = &merge->heap[merge->count++];
        *cursor = (Cursor){.chunk = first_chunk, .chunk_end = ranking->run_ends[run]};
        first_chunk = cursor->chunk_end;
        if (!load_chunk(ranking, cursor, error))
            return false;
    }
    if (ranking->count)
        merge->heap[merge->count++] =
            (Cursor){ranking->held, ranking->held + ranking->count * ranking->record_size};
    for (size_t at = merge->count; at--;)
        sift_down(merge, at);
    return true;
}

static bool merge_advance(Merge *merge, Error *error)
{
    Cursor *top = merge->heap;
    top->next += merge->ranking->record_size;
    if (top->next == top->end) {
        if (top->chunk == top->chunk_end) {
            buffer_free(&top->loaded);
            *top = merge->heap[--merge->count];
        } else if (!load_chunk(merge->ranking, top, error)) {
            return false;
        }
    }
    if (merge->count > 1)
        sift_down(merge, 0);
    return true;
}

// Weights are summed in double-doubles, since the order within a tie depends on the size of runs.
static bool take_tie(Merge *merge, uint32_t positive, Tie *tie, Error *error)
{
    const Ranked first = *record_at(merge->heap);
    DoubleDouble positives = {0}, negatives = {0}, rows = {0};
    do {
        const Ranked *record = record_at(merge->heap);
        if (merge->ranking->weighted) {
            RankedSize size = ((const WeightedRecord *)record)->size;
            dd_accumulate(&rows, dd(size.rows));
            if (record->label == positive)
                dd_accumulate(&positives, dd(size.weight));
            else
                dd_accumulate(&negatives, dd(size.weight));
        } else {
            rows.hi++;
            if (record->label == positive)
                positives.hi++;
            else
                negatives.hi++;
        }
        if (!merge_advance(merge, error))
            return false;
    } while (merge->count && !precedes(&first, record_at(merge->heap)));
    *tie = (Tie){first.group, score_of_key(first.key), positives.hi, negatives.hi, rows.hi};
    return true;
}

bool ranking_sweep(Ranking *ranking, uint32_t positive, TieVisitor *visit, void *context,
                   Error *error)
{
    if (!ranking->sorted)
        sort_held(ranking);
    ranking->sorted = true;
    Merge merge;
    bool ok = merge_start(&merge, ranking, error);
    while (ok && merge.count) {
        Tie tie;
        ok = take_tie(&merge, positive, &tie, error);
        if (ok)
            visit(context, &tie);
    }
    for (size_t i = 0; i < merge.count; i++)
        buffer_free(&merge.heap[i].loaded);
    free(merge.heap);
    return ok;
}
