#include "cli/tool.h"

#include <malloc.h>
#include <signal.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "cli/help.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/trust.h"
#include "kernel/kernel.h"

typedef struct {
    const char *output;
    size_t threads;
    int completions;
    bool quiet, trust, help, version;
} CommonSettings;

#define AT(field) offsetof(CommonSettings, field)
static const Option common_options[] = {
    {"output", 'o', OPTION_TEXT, AT(output), "FILE", "write FILE, replacing it only on success"},
    {"threads", 0, OPTION_COUNT, AT(threads), "N", "use N threads (default: one a core)", 1, 256},
    {"quiet", 'q', OPTION_FLAG, AT(quiet), NULL, "print no notes and no progress"},
    {"trust", 0, OPTION_FLAG, AT(trust), NULL, "accept input that only looks implausible"},
    {"completions", 0, OPTION_CHOICE, AT(completions), "bash|zsh", "print a completion script"},
    {"help", 'h', OPTION_FLAG, AT(help), NULL, "print this help"},
    {"version", 0, OPTION_FLAG, AT(version), NULL, "print the version"},
    {0},
};

static void die_by_signal(int number)
{
    alarm(2); // the next stage may have stopped reading
    // NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): both make only calls that are safe here
    progress_clear();
    outputs_abandon();
    // NOLINTEND(bugprone-signal-handler,cert-sig30-c)
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (signal(fatal[i], die_by_signal) == SIG_IGN)
            signal(fatal[i], SIG_IGN); // as under nohup
    signal(SIGPIPE, die_by_signal);
    signal(SIGXFSZ, SIG_IGN); // then the write fails, and says why
    at_quick_exit(outputs_abandon);
}

static bool describe(const Tool *tool, const OptionGroup *groups, const CommonSettings *common,
                     Output *output, Error *error)
{
    Buffer text = {0};
    if (common->help)
        help_write(&text, tool, groups);
    else if (common->version)
        buffer_printf(&text, "%s (rg-tools) %s, %s kernels\n", tool->name, RG_VERSION,
                      kernels->name);
    else if (common->completions == 1)
        help_write_bash_completion(&text, tool, groups);
    else
        help_write_zsh_completion(&text, tool, groups);
    bool ok = output_write(output, buffer_text(&text), error);
    buffer_free(&text);
    return ok;
}

static bool parse_and_run(const Tool *tool, const OptionGroup *groups, CommonSettings *common,
                          int argc, char **argv, Error *error)
{
    Invocation invocation;
    if (!options_parse(groups, argc, argv, &invocation.operands, error))
        return false;
    message_start(tool->name, common->quiet);
    trust_set(common->trust ? ALL_GUARDS : 0);
    parallel_set_threads(common->threads);
    progress_start();
    invocation.output_path = common->output;
    invocation.output = output_open(common->output, error);
    if (!invocation.output)
        return false;
    if (common->help || common->version || common->completions)
        return describe(tool, groups, common, invocation.output, error);
    return tool->run(tool->settings, &invocation, error);
}

int tool_main(const Tool *tool, int argc, char **argv)
{
    // Threads keep their buffers, so arenas of their own would only use up address space.
    mallopt(M_ARENA_MAX, 1);
    message_start(tool->name, false);
    catch_signals();

    CommonSettings common = {0};
    OptionGroup *groups = NULL;
    size_t count = 0;
    for (const OptionGroup *group = tool->groups; group->title; group++)
        APPEND(groups, count, *group);
    APPEND(groups, count, (OptionGroup){"Every tool", common_options, &common});
    APPEND(groups, count, (OptionGroup){0});

    Error error = {0};
    bool ok = parse_and_run(tool, groups, &common, argc, argv, &error) && outputs_commit(&error);
    progress_clear();
    options_free(groups);
    free(groups);
    if (ok)
        return STATUS_DONE;
    if (error.status == STATUS_USAGE && !strchr(error.message, '\n')) {
        Error cause = error;
        error_set(&error, STATUS_USAGE, "%s\nSee '%s --help'.", cause.message, tool->name);
    }
    message_print_error(&error);
    if (error.status == STATUS_NOT_MET)
        outputs_discard_files();
    else
        outputs_abandon();
    return (int)error.status;
}
