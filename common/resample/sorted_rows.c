#include "resample/sorted_rows.h"

#include "base/memory.h"
#include "resample/partition.h"

typedef struct {
    SortedRows *sorted;
    const Folds *folds;
} SortJob;

typedef struct {
    Visit visit;
    Partition partition;
} Sorter;

static void sort_chunk(void *context, void *state)
{
    Sorter *sorter = state;
    const Folds *folds = ((SortJob *)context)->folds;
    partition_make(&sorter->partition, folds, every_fold(folds), &sorter->visit);
}

static bool store_chunk(void *context, void *state, Error *error)
{
    SortedRows *sorted = ((SortJob *)context)->sorted;
    const Partition *partition = &((Sorter *)state)->partition;
    for (size_t i = 0; i < partition->count; i++) {
        const FoldRows *own = &partition->folds[i];
        size_t stored = sorted->spool.count;
        APPEND(sorted->fold_of, stored, own->fold);
        if (!spool_add(&sorted->spool, own->rows.bytes.bytes, own->rows.bytes.length, error))
            return false;
    }
    return true;
}

static void release_sorter(void *state)
{
    partition_free(&((Sorter *)state)->partition);
}

bool sorted_rows_make(SortedRows *sorted, const Folds *folds, const Dataset *dataset, size_t memory,
                      Error *error)
{
    *sorted = (SortedRows){.layout = dataset->layout};
    spool_init(&sorted->spool, memory);
    SortJob job = {sorted, folds};
    Visitor visitor = {&job, sizeof(Sorter), sort_chunk, store_chunk, release_sorter};
    bool ok = dataset_visit(dataset, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}

void sorted_rows_free(SortedRows *sorted)
{
    spool_free(&sorted->spool);
    free(sorted->fold_of);
}

static void hide_fold(const void *context, Visit *visit)
{
    const SortedFold *hidden = context;
    if (hidden->sorted->fold_of[visit->chunk] == hidden->fold)
        visit->rows.count = 0;
}

Dataset sorted_rows_without(const SortedFold *hidden)
{
    const SortedRows *sorted = hidden->sorted;
    return (Dataset){
        .layout = sorted->layout, .spool = &sorted->spool, .filter = {hide_fold, hidden}};
}
