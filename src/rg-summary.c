// rg-summary: the report of a saved model.
#include <unistd.h>

#include "base/memory.h"
#include "cli/tool.h"
#include "model/report.h"

static bool run(void *settings, const Invocation *invocation, Error *error)
{
    (void)settings;
    Strings paths = invocation->operands;
    if (!paths.count && isatty(STDIN_FILENO))
        return fail_usage(error, "no input: name a model, or pipe one in");
    Buffer report = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < larger(paths.count, 1); i++) {
        Model model;
        ok = model_load(&model, paths.count ? paths.items[i] : "-", false, error);
        if (paths.count > 1)
            buffer_printf(&report, "%s==> %s <==\n", i ? "\n" : "", SHOWN_STRING(paths.items[i]));
        if (ok)
            report_put(&report, &model);
        model_free(&model);
    }
    ok = ok && output_write(invocation->output, buffer_text(&report), error);
    buffer_free(&report);
    return ok;
}

int main(int argc, char **argv)
{
    const Tool tool = {"rg-summary",
                       "[MODEL]...",
                       "Print a saved model as a report for people to read.",
                       "rg-summary dts.model",
                       (const OptionGroup[]){{0}},
                       NULL,
                       run};
    return tool_main(&tool, argc, argv);
}
