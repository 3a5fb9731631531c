// Partial fits of either family are merged twice and written again, and linear ones are fitted.
#include "shard/partial.h"
#include "shard/shard_list.h"
#include "tools.h"

static bool merge_twice(void *context, const Document *partial, Error *error)
{
    ShardList list = {0};
    bool ok = shard_list_admit(&list, partial, &silent, &(bool){false}, error);
    shard_list_free(&list);
    for (int turn = 0; ok && turn < 2; turn++) {
        ColumnMap map;
        ok = partial_merge(context, partial, false, &map, error);
        free(map.columns);
    }
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = as_file(data, size);
    Training training = {.context = &silent};
    Buffer out = {0};
    Error error;
    if (partials_read((Strings){&path, 1}, merge_twice, &training, &error))
        partial_put_sums(&out, &training);
    training_free(&training);
    buffer_free(&out);
    RUN(rg_linfit, "--merge", path);
    return 0;
}
