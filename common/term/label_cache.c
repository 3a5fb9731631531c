#include "term/label_cache.h"

#include <limits.h>

#include "base/memory.h"

void label_cache_grow(LabelCache *cache)
{
    size_t count = cache->written.count - 1;
    APPEND(cache->code, count, UNRESOLVED);
}

void label_cache_free(LabelCache *cache)
{
    names_free(&cache->written);
    free(cache->code);
}

static size_t add_all_to_many(LabelCache *cache, FieldStrip fields, size_t rows, int32_t *codes)
{
    size_t empty = 0;
    for (size_t first = 0; first < rows; first += NAMES_BATCH) {
        Text labels[NAMES_BATCH];
        size_t count = smaller(NAMES_BATCH, rows - first);
        for (size_t i = 0; i < count; i++) {
            labels[i] = strip_text(fields, first + i);
            if (!labels[i].length)
                empty++;
        }
        label_cache_add_batch(cache, labels, count, codes + first);
    }
    return empty;
}

size_t label_cache_add_all(LabelCache *cache, FieldStrip fields, size_t rows, int32_t *codes)
{
    if (names_are_many(&cache->written))
        return add_all_to_many(cache, fields, rows, codes);
    // Classes are mostly 0 and 1, and such labels need no hashing.
    int32_t of_one_byte[UCHAR_MAX + 1];
    for (size_t byte = 0; byte <= UCHAR_MAX; byte++)
        of_one_byte[byte] = UNRESOLVED;
    size_t empty = 0;
    for (size_t row = 0; row < rows; row++) {
        Text label = strip_text(fields, row);
        if (label.length == 1) {
            int32_t *number = &of_one_byte[(unsigned char)label.bytes[0]];
            if (*number == UNRESOLVED)
                *number = label_cache_add(cache, label);
            codes[row] = *number;
            continue;
        }
        if (!label.length)
            empty++;
        codes[row] = label_cache_add(cache, label);
    }
    return empty;
}

void label_cache_add_batch(LabelCache *cache, const Text *labels, size_t count, int32_t *codes)
{
    Text present[NAMES_BATCH];
    size_t numbers[NAMES_BATCH], listed = 0, known = cache->written.count;
    for (size_t i = 0; i < count; i++)
        if (labels[i].length)
            present[listed++] = labels[i];
    if (listed)
        names_add_batch(&cache->written, present, listed, numbers);
    while (known < cache->written.count)
        APPEND(cache->code, known, UNRESOLVED);
    listed = 0;
    for (size_t i = 0; i < count; i++)
        codes[i] = labels[i].length ? (int32_t)numbers[listed++] : NO_LEVEL;
}

void label_cache_trim(LabelCache *cache)
{
    enum { MOST_CACHED = 1 << 17 }; // some 7 MB
    if (cache->written.count < MOST_CACHED)
        return;
    label_cache_free(cache);
    *cache = (LabelCache){.holds_codes = cache->holds_codes, .keeps_case = cache->keeps_case};
}

void label_cache_find_as_written(LabelCache *cache, size_t first, const Names *levels)
{
    for (; first < cache->written.count; first += NAMES_BATCH) {
        Text labels[NAMES_BATCH];
        size_t numbers[NAMES_BATCH], count = smaller(NAMES_BATCH, cache->written.count - first);
        for (size_t i = 0; i < count; i++)
            labels[i] = names_text(&cache->written, first + i);
        names_find_batch(levels, labels, count, numbers);
        for (size_t i = 0; i < count; i++)
            if (numbers[i] != NOT_FOUND)
                cache->code[first + i] = (int32_t)numbers[i];
    }
}

// Labels that wait to be looked up together.
typedef struct {
    Text labels[NAMES_BATCH];
    int32_t *codes[NAMES_BATCH];
    size_t count;
} Newcomers;

static void admit_newcomers(Newcomers *waiting, Names *levels)
{
    size_t numbers[NAMES_BATCH];
    names_add_batch(levels, waiting->labels, waiting->count, numbers);
    for (size_t i = 0; i < waiting->count; i++)
        *waiting->codes[i] = (int32_t)numbers[i];
    waiting->count = 0;
}

static void resolve_newcomers(LabelCache *cache, char point, Names *levels, const int32_t *codes,
                              size_t count)
{
    Buffer scratch = {0};
    Newcomers waiting = {0};
    for (size_t i = 0; i < count; i++) {
        if (codes[i] == NO_LEVEL || cache->code[codes[i]] != UNRESOLVED)
            continue;
        Text written = names_text(&cache->written, (size_t)codes[i]);
        Text label = label_or_code_normalised(written, cache->holds_codes, point, &scratch);
        if (!cache->keeps_case && label_has_truth(label)) {
            admit_newcomers(&waiting, levels);
            cache->code[codes[i]] = (int32_t)levels_add(levels, label);
            continue;
        }
        waiting.labels[waiting.count] = text_equal(label, written) ? written : label;
        waiting.codes[waiting.count++] = &cache->code[codes[i]];
        // The next label would overwrite one that lies in the scratch.
        if (waiting.count == NAMES_BATCH || !text_equal(label, written))
            admit_newcomers(&waiting, levels);
    }
    admit_newcomers(&waiting, levels);
    buffer_free(&scratch);
}

void label_cache_resolve(LabelCache *cache, char point, Names *levels, int32_t *codes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (codes[i] == NO_LEVEL)
            continue;
        if (cache->code[codes[i]] == UNRESOLVED)
            resolve_newcomers(cache, point, levels, codes + i, count - i);
        codes[i] = cache->code[codes[i]];
    }
}
