#include "resample/partition.h"

#include "base/memory.h"

// A key is a row's part, above its number. Returns how many rows are within the span.
static size_t list_keys(DealtRows dealt, FoldSpan span, uint64_t *keys)
{
    size_t count = 0;
    for (size_t row = 0; row < dealt.rows.count; row++) {
        uint64_t offset = dealt.fold[row] - span.first; // which wraps round below the span
        keys[count] = (span.width > 1 ? offset / span.width : offset) << 32 | row;
        count += offset < span.end - span.first ? 1 : 0;
    }
    return count;
}

static void sort_by_counting(const uint64_t *keys, size_t count, size_t parts, uint64_t *sorted)
{
    size_t *starts = NEW(size_t, parts + 1);
    for (size_t i = 0; i < count; i++)
        starts[(keys[i] >> 32) + 1]++;
    for (size_t part = 1; part < parts; part++)
        starts[part] += starts[part - 1];
    for (size_t i = 0; i < count; i++)
        sorted[starts[keys[i] >> 32]++] = keys[i];
    free(starts);
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    if (a == b)
        return 0;
    return a < b ? -1 : 1;
}

void partition_dealt_rows(Partition *partition, const RowLayout *layout, DealtRows dealt,
                          FoldSpan span)
{
    size_t rows = dealt.rows.count;
    uint64_t *keys =
        scratch_aligned(&partition->lists, rows * (2 * sizeof *keys + sizeof(uint32_t)));
    uint64_t *sorted = keys + rows;
    uint32_t *listed = (uint32_t *)(sorted + rows);
    size_t count = list_keys(dealt, span, keys);
    if (span_parts(span) <= count) {
        sort_by_counting(keys, count, span_parts(span), sorted);
    } else {
        qsort(keys, count, sizeof *keys, compare_keys);
        sorted = keys;
    }

    partition->dealt = dealt;
    partition->count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && sorted[end] >> 32 == sorted[first] >> 32; end++)
            listed[end] = (uint32_t)sorted[end];
        if (partition->count == partition->made)
            APPEND(partition->folds, partition->made, (FoldRows){0});
        FoldRows *own = &partition->folds[partition->count++];
        own->fold = sorted[first] >> 32;
        own->listed = listed + first;
        own->rows = end - first == rows
                        ? dealt.rows
                        : rows_select(layout, &dealt.rows, own->listed, end - first, &own->memory);
    }
}

void partition_make(Partition *partition, const Folds *folds, FoldSpan span, Visit *visit)
{
    partition_dealt_rows(partition, folds->layout, folds_deal(folds, visit), span);
}

void partition_free(Partition *partition)
{
    for (size_t i = 0; i < partition->made; i++) {
        sums_free(&partition->folds[i].sums);
        buffer_free(&partition->folds[i].memory);
    }
    free(partition->folds);
    buffer_free(&partition->lists);
}
