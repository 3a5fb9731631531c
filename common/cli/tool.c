#include "cli/tool.h"

#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "cli/child.h"
#include "cli/help.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "kernel/kernel.h"

enum { COMPLETIONS_BASH = 1, COMPLETIONS_ZSH };

typedef struct {
    const char *output;
    size_t threads;
    int completions;
    GuardSet trust;
    bool quiet, help, version;
} CommonSettings;

#define AT(field) offsetof(CommonSettings, field)
static const Option common_options[] = {
    {"output", 'o', OPTION_TEXT, AT(output), "FILE", "write FILE, replacing it only on success"},
    {"threads", 0, OPTION_COUNT, AT(threads), "N", "use N threads (default: one a core)", 1, 256},
    {"quiet", 'q', OPTION_FLAG, AT(quiet), NULL, "print no notes and no progress"},
    {"trust", 0, OPTION_OPTIONAL_SET, AT(trust), "NAME,...",
     "turn off these guards of plausibility, or all", .names = guard_names,
     .name_count = GUARD_COUNT},
    {"completions", 0, OPTION_CHOICE, AT(completions), "bash|zsh", "print a completion script"},
    {"help", 'h', OPTION_FLAG, AT(help), NULL, "print this help"},
    {"version", 0, OPTION_FLAG, AT(version), NULL, "print the version"},
    {0},
};

static void give_up(void)
{
    progress_clear();
    child_terminate();
    outputs_abandon();
}

static void die_by_signal(int number)
{
    alarm(2);  // a terminal, or a pipe without a watcher, may never take our last words
    give_up(); // NOLINT(bugprone-signal-handler,cert-sig30-c): it makes only calls that are safe
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    const struct sigaction die = {.sa_handler = die_by_signal};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction inherited;
        sigaction(fatal[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) // as it is under nohup
            sigaction(fatal[i], &die, NULL);
    }
    sigaction(SIGPIPE, &die, NULL);
    signal(SIGXFSZ, SIG_IGN); // then the write fails, and says why
    signal(SIGCHLD, SIG_DFL); // were it left ignored, no child's status could be had
    at_quick_exit(give_up);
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
    else if (common->completions == COMPLETIONS_BASH)
        help_write_bash_completion(&text, tool, groups);
    else
        help_write_zsh_completion(&text, tool, groups);
    return output_write_and_free(output, &text, error);
}

static bool parse_and_run(const Tool *tool, const OptionGroup *groups, CommonSettings *common,
                          int argc, char **argv, Error *error)
{
    Invocation invocation = {0};
    if (!options_parse(groups, argc, argv, &invocation.operands, error)) {
        if (!common->output)
            output_open(NULL, error); // so that this failure too travels down a pipe
        return false;
    }
    message_start(tool->name, common->quiet);

    parallel_set_threads(common->threads);
    progress_start();
    invocation.context = (Context){.trusted = common->trust,
                                   .note = common->quiet ? NULL : message_print,
                                   .show_reading = progress_reading,
                                   .show_iteration = progress_iterating,
                                   .end_reading = progress_clear,
                                   .wait_for_input = outputs_set_waiting};
    // Someone who adds --help to a command does not mean it to replace the file of -o.
    invocation.output_path = common->help || common->version ? NULL : common->output;
    invocation.output = output_open(invocation.output_path, error);
    if (!invocation.output)
        return false;
    if (common->help || common->version || common->completions)
        return describe(tool, groups, common, invocation.output, error);
    output_watch(invocation.output);
    return tool->run(tool->settings, &invocation, error);
}

int tool_main(const Tool *tool, int argc, char **argv)
{
    file_reserve_standard_descriptors();
    system_start();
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
    message_print(error.message);
    if (error.status == STATUS_NOT_MET)
        outputs_discard_files();
    else
        outputs_abandon();
    return (int)error.status;
}
