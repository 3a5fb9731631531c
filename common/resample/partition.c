#include "resample/partition.h"

#include "base/memory.h"

static void list_by_counting(const uint32_t *fold_of, size_t rows, size_t folds, uint32_t *listed)
{
    size_t *starts = NEW(size_t, folds + 1);
    for (size_t row = 0; row < rows; row++)
        starts[fold_of[row] + 1]++;
    for (size_t fold = 1; fold < folds; fold++)
        starts[fold] += starts[fold - 1];
    for (uint32_t row = 0; row < rows; row++)
        listed[starts[fold_of[row]]++] = row;
    free(starts);
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    if (a == b)
        return 0;
    return a < b ? -1 : 1;
}

// For more folds than the chunk has rows.
static void list_by_sorting(const uint32_t *fold_of, size_t rows, uint32_t *listed)
{
    uint64_t *keys = NEW(uint64_t, rows);
    for (size_t row = 0; row < rows; row++)
        keys[row] = (uint64_t)fold_of[row] << 32 | row;
    qsort(keys, rows, sizeof *keys, compare_keys);
    for (size_t row = 0; row < rows; row++)
        listed[row] = (uint32_t)keys[row];
    free(keys);
}

void partition_make(Partition *partition, const Folds *folds, Visit *visit)
{
    partition->dealt = folds_deal(folds, visit);
    const Rows *rows = &partition->dealt.rows;
    const uint32_t *fold_of = partition->dealt.fold;
    uint32_t *listed = scratch_aligned(&partition->lists, rows->count * sizeof *listed);
    if (folds->count <= rows->count)
        list_by_counting(fold_of, rows->count, folds->count, listed);
    else
        list_by_sorting(fold_of, rows->count, listed);

    partition->count = 0;
    size_t first = 0;
    while (first < rows->count) {
        size_t fold = fold_of[listed[first]], end = first;
        while (end < rows->count && fold_of[listed[end]] == fold)
            end++;
        if (partition->count == partition->made)
            APPEND(partition->folds, partition->made, (FoldRows){0});
        FoldRows *own = &partition->folds[partition->count++];
        own->fold = fold;
        own->listed = listed + first;
        own->rows = rows_select(folds->layout, rows, own->listed, end - first, &own->memory);
        first = end;
    }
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
