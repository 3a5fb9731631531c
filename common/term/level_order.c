// Each level gets a 64-bit key that sorts as it does, as far as so few bits can tell. Keys are
// sorted by their bytes, and only levels whose keys are equal are compared in full.
#include "term/levels.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "base/memory.h"
#include "number/keys.h"
#include "number/number.h"

typedef struct {
    uint64_t key;
    size_t level;
} KeyedLevel;

// A bin sorts by its upper limit.
static bool read_bin(Text label, double *upper)
{
    const char *mark = memmem(label.bytes, label.length, BIN_MARK, strlen(BIN_MARK));
    if (!mark)
        return false;
    Text low = text_between(label.bytes, mark);
    Text high = text_after(label, low.length + strlen(BIN_MARK));
    *upper = INFINITY;
    return (!low.length || number_read(low, '.', &(double){0})) &&
           (high.length ? number_read(high, '.', upper) : low.length > 0);
}

// False, unless all are numbers, bins or empty.
static bool key_by_value(KeyedLevel *keyed, const Names *levels)
{
    for (size_t i = 0; i < levels->count; i++) {
        Text label = names_text(levels, i);
        double value = -INFINITY;
        if (label.length && !number_read(label, '.', &value) && !read_bin(label, &value))
            return false;
        keyed[i] = (KeyedLevel){key_of_double(value), i};
    }
    return true;
}

static size_t shared_prefix_length(const Names *levels)
{
    const char *first = names_text(levels, 0).bytes;
    size_t length = strlen(first);
    for (size_t i = 1; i < levels->count; i++) {
        const char *label = names_text(levels, i).bytes;
        size_t same = 0;
        while (same < length && label[same] == first[same])
            same++;
        length = same;
    }
    return length;
}

static void key_by_letters(KeyedLevel *keyed, const Names *levels)
{
    size_t skipped = shared_prefix_length(levels);
    for (size_t i = 0; i < levels->count; i++) {
        const unsigned char *letter = (const unsigned char *)names_text(levels, i).bytes + skipped;
        uint64_t key = 0;
        for (size_t place = 0; place < sizeof key; place++)
            key = key << 8 | (uint64_t)(*letter ? tolower(*letter++) : 0);
        keyed[i] = (KeyedLevel){key, i};
    }
}

static bool keys_are_sorted(const KeyedLevel *keyed, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (keyed[i - 1].key > keyed[i].key)
            return false;
    return true;
}

// A radix sort, from the last byte up. Returns the sorted list, and frees any other.
static KeyedLevel *sort_by_keys(KeyedLevel *keyed, size_t count)
{
    if (keys_are_sorted(keyed, count))
        return keyed;
    KeyedLevel *spare = NEW(KeyedLevel, count);
    for (int shift = 0; shift < 64; shift += 8) {
        size_t start[256 + 1] = {0};
        for (size_t i = 0; i < count; i++)
            start[(keyed[i].key >> shift & 255) + 1]++;
        if (start[(keyed->key >> shift & 255) + 1] == count)
            continue;
        for (size_t byte = 0; byte < 256; byte++)
            start[byte + 1] += start[byte];
        for (size_t i = 0; i < count; i++)
            spare[start[keyed[i].key >> shift & 255]++] = keyed[i];
        KeyedLevel *sorted = spare;
        spare = keyed;
        keyed = sorted;
    }
    free(spare);
    return keyed;
}

static int compare_labels(const void *first, const void *second, void *levels)
{
    const char *a = names_text(levels, *(const size_t *)first).bytes;
    const char *b = names_text(levels, *(const size_t *)second).bytes;
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

size_t *levels_sorted(const Names *levels)
{
    size_t count = levels->count, *order = NEW(size_t, count);
    KeyedLevel *keyed = NEW(KeyedLevel, count);
    if (!key_by_value(keyed, levels))
        key_by_letters(keyed, levels);
    keyed = sort_by_keys(keyed, count);

    size_t first = 0; // of those with the latest key
    for (size_t i = 0; i < count; i++) {
        order[i] = keyed[i].level;
        if (i + 1 < count && keyed[i + 1].key == keyed[i].key)
            continue;
        if (i > first)
            qsort_r(order + first, i + 1 - first, sizeof *order, compare_labels, (void *)levels);
        first = i + 1;
    }
    free(keyed);
    return order;
}
