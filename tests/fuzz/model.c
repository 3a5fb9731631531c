// A model that is accepted must be fit to report and to write. Partial fits are merged twice.
#include "fuzz.h"
#include "model/report.h"
#include "train/partial.h"

static bool merge_twice(void *context, const Document *partial, Error *error)
{
    Roster roster = {0};
    bool ok = roster_admit(&roster, partial, &(bool){false}, error);
    for (int turn = 0; ok && turn < 2; turn++)
        ok = partial_merge_sums(context, partial, NULL, NULL, error);
    roster_free(&roster);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = as_file(data, size);
    Model model;
    Training training = {0};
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
