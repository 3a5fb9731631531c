// Runs whole tools within a fuzzer. The Makefile renames each one's main() after the tool, and
// tool_main() here stands in for the real one, which takes over signals and ends the output.
#pragma once

#include <getopt.h>

#include "base/memory.h"
#include "cli/tool.h"
#include "fuzz.h"

typedef int ToolMain(int argc, char **argv);
ToolMain rg_design, rg_las, rg_linfit, rg_margins, rg_predict, rg_summary;

static MemoryFile tool_output;

int tool_main(const Tool *tool, int argc, char **argv)
{
    static Output *output; // a process can open only a few
    Error error = {0};
    const char *path = memory_file_fill(&tool_output, text_of(""));
    if (!output)
        output = output_open(path, &error);

    Invocation invocation = {.output = output};
    optind = 0;
    if (!options_parse(tool->groups, argc, argv, &invocation.operands, &error))
        abort();
    bool ok = tool->run(tool->settings, &invocation, &error);
    outputs_end_lines();
    options_free(tool->groups);
    return ok ? STATUS_DONE : (int)error.status;
}

// Whether it succeeds. The arguments end with NULL.
static inline bool run_tool(ToolMain *start, const char *const *arguments)
{
    char *argv[16] = {"tool"};
    int argc = 1;
    for (size_t i = 0; arguments[i]; i++)
        argv[argc++] = (char *)arguments[i];
    return start(argc, argv) == STATUS_DONE;
}

#define RUN(tool, ...) run_tool(tool, (const char *const[]){__VA_ARGS__, NULL})

// Copies what the last tool wrote, for the next to read, and gives its path.
static inline const char *keep_output(MemoryFile *copy)
{
    size_t length = (size_t)lseek(tool_output.descriptor, 0, SEEK_CUR);
    char *bytes = NEW(char, length + 1);
    if (pread(tool_output.descriptor, bytes, length, 0) != (ssize_t)length)
        abort();
    const char *path = memory_file_fill(copy, (Text){bytes, length});
    free(bytes);
    return path;
}

// An input of two parts has a form feed between them. Without one, the second is empty.
static inline Text take_first_part(Text *input)
{
    const char *mark = memchr(input->bytes, '\f', input->length);
    Text first = mark ? text_between(input->bytes, mark) : *input;
    *input = text_after(*input, mark ? first.length + 1 : first.length);
    return first;
}
