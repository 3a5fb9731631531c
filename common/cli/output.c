#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/message.h"
#include "cli/progress.h"

struct Output {
    const char *name;
    char *path, *temporary; // both NULL for a stream
    int descriptor;
    bool terminal, owes_newline, kept;
    atomic_bool begun, line_open;
};

// Global because a signal must find them.
static Output outputs[2];
static atomic_size_t output_count;
static char *scratch_file;

static bool fail_to_write(const Output *output, Error *error)
{
    if (errno == EPIPE)
        raise(SIGPIPE);
    return fail(error, "cannot write %s: %s", output->name, strerror(errno));
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static void open_file(Output *output, const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return;
    }
    output->path = exists ? realpath(path, NULL) : text_copy(text_of(path));
    output->descriptor = -1;
    if (!output->path || (exists && access(path, W_OK) != 0))
        return;
    output->temporary = string_printf("%s.XXXXXX", output->path);
    output->descriptor = mkostemp(output->temporary, O_CLOEXEC);
    if (output->descriptor >= 0)
        fchmod(output->descriptor, exists ? old.st_mode & 0777 : default_mode());
}

Output *output_open(const char *path, Error *error)
{
    Output *output = &outputs[output_count];
    output->name = "the output";
    output->descriptor = STDOUT_FILENO;
    if (path && strcmp(path, "/dev/stderr") == 0) {
        output->descriptor = STDERR_FILENO;
    } else if (path && strcmp(path, "-") != 0 && strcmp(path, "/dev/stdout") != 0) {
        output->name = path;
        open_file(output, path);
    }
    if (output->descriptor < 0) {
        fail_to_write(output, error);
        return NULL;
    }
    output->terminal = isatty(output->descriptor);
    file_widen_pipe(output->descriptor);
    output_count++;
    return output;
}

bool output_is_terminal(const Output *output)
{
    return output->terminal;
}

void output_begin(Output *output)
{
    output->begun = true;
}

bool output_write(Output *output, Text text, Error *error)
{
    if (!text.length)
        return true;
    if (output->terminal)
        progress_clear();
    output->begun = output->line_open = true;
    if ((output->owes_newline && !file_write(output->descriptor, "\n", 1)) ||
        !file_write(output->descriptor, text.bytes, text.length))
        return fail_to_write(output, error);
    output->owes_newline = false;
    output->line_open = text.bytes[text.length - 1] != '\n';
    return true;
}

bool output_write_lines(Output *output, Text lines, Error *error)
{
    if (lines.length < 2 || output->terminal)
        return output_write(output, lines, error);
    if (!output_write(output, (Text){lines.bytes, lines.length - 1}, error))
        return false;
    output->owes_newline = true;
    return true;
}

const char *output_scratch_file(Error *error)
{
    scratch_file = string_printf("%s/rg-XXXXXX", file_temporary_folder());
    int descriptor = mkstemp(scratch_file);
    if (descriptor >= 0 && close(descriptor) == 0)
        return scratch_file;
    error_set(error, STATUS_FAILED, "cannot make a file in %s: %s", file_temporary_folder(),
              strerror(errno));
    return NULL;
}

bool output_keep(Output *output, Error *error)
{
    output->begun = false;
    output->kept =
        output->kept || !output->temporary || rename(output->temporary, output->path) == 0;
    return output->kept || fail_to_write(output, error);
}

bool outputs_commit(Error *error)
{
    if (scratch_file)
        unlink(scratch_file);
    for (Output *output = outputs; output < outputs + output_count; output++)
        if ((output->owes_newline && !file_write(output->descriptor, "\n", 1)) ||
            (output->descriptor > STDERR_FILENO && close(output->descriptor) != 0))
            return fail_to_write(output, error);
    for (; output_count; output_count--)
        if (!output_keep(&outputs[output_count - 1], error))
            return false;
    // Some file systems report a full disk only now.
    return close(STDOUT_FILENO) == 0 || errno == EBADF ||
           fail(error, "cannot write the output: %s", strerror(errno));
}

void outputs_discard_files(void)
{
    if (scratch_file)
        unlink(scratch_file);
    for (Output *output = outputs; output < outputs + output_count; output++)
        if (output->temporary)
            unlink(output->temporary);
}

void outputs_abandon(void)
{
    outputs_discard_files();
    signal(SIGPIPE, SIG_IGN);
    for (Output *output = outputs; output < outputs + output_count; output++) {
        if (!output->temporary && !output->terminal && atomic_exchange(&output->begun, false)) {
            char line[64];
            char *end = stpcpy(line, output->line_open ? "\n" FAILURE_MARK " " : FAILURE_MARK " ");
            end = stpcpy(stpcpy(end, message_tool()), "\n");
            file_write(output->descriptor, line, (size_t)(end - line));
        }
    }
}
