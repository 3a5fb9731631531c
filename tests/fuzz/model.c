// A model that is accepted must be fit to report and to write. Partial fits are merged twice.
#include "fuzz.h"
#include "model/report.h"
#include "shard/partial.h"
#include "shard/shard_list.h"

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
    Model model;
    Training training = {.context = &silent};
    Buffer out = {0};
    Error error;
    if (model_load(&model, path, true, &error)) {
        report_put(&out, &model);
        model_put(&out, &model);
    }
    if (partials_read((Strings){&path, 1}, merge_twice, &training, &error))
        partial_put_sums(&out, &training);
    training_free(&training);
    model_free(&model);
    buffer_free(&out);
    return 0;
}
