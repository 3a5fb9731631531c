// A model, and after a form feed a table. A model that is accepted must be fit to write again, to
// question, to export and to predict with.
#include "model/model.h"
#include "tools.h"

static bool write_again(const char *path)
{
    Model model;
    Buffer out = {0};
    Error error;
    bool ok = model_load(&model, path, true, &error);
    if (ok)
        model_put(&out, &model);
    model_free(&model);
    buffer_free(&out);
    return ok;
}

static void summarise(const char *model)
{
    static const char *const questions[] = {"--anova",        "--vif",        "--test=x-2*bias",
                                            "--export=excel", "--export=sql", "--export=python",
                                            "--ratios",       "--markdown"};
    RUN(rg_summary, model);
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        RUN(rg_summary, questions[i], model);
    RUN(rg_summary, "--compare", model, model);
    RUN(rg_summary, "--anova", model, model);
}

static void predict(const char *model, const char *table)
{
    RUN(rg_predict, "--explain", "--outside=flag", "--unseen=missing", model, table);
    RUN(rg_predict, "--interval", "--fill", model, table);
    RUN(rg_predict, "--fill", "--tie", model, table);
    RUN(rg_predict, "--unlog", "--interval=mean", model, table);
    RUN(rg_predict, "--odds", model, table);
    RUN(rg_predict, "--influence", model, table);
    RUN(rg_margins, model, table);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static MemoryFile model_file, table_file;
    Text input = {(const char *)data, size};
    const char *model = memory_file_fill(&model_file, take_first_part(&input));
    if (!write_again(model))
        return 0;
    summarise(model);
    predict(model, memory_file_fill(&table_file, input));
    return 0;
}
