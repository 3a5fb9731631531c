// What every program shares: the common options, signals, the output's fate and the exit status.
#pragma once

#include "base/context.h"
#include "cli/options.h"
#include "cli/output.h"

typedef struct {
    Context context;
    Strings operands;
    Output *output;
    const char *output_path; // NULL for standard output
} Invocation;

typedef struct {
    const char *name, *operands, *summary, *example;
    const OptionGroup *groups;
    void *settings;
    bool (*run)(void *settings, const Invocation *invocation, Error *error);
    const char *most_used; // the options that --help leads with, as "a|b|c"
} Tool;

int tool_main(const Tool *tool, int argc, char **argv);
