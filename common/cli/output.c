#include "cli/output.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/destination.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/watcher.h"

typedef enum {
    OUTPUT_NAMED_FILE, // replaced on success
    OUTPUT_REDIRECTED, // a file that was opened for us
    OUTPUT_PIPE,       // or a socket
    OUTPUT_TERMINAL,
    OUTPUT_DEVICE,
} OutputKind;

// Writers hold `write_lock`. A signal handler cannot, so what it reads is atomic or never changes.
struct Output {
    const char *name;
    Destination destination;
    OutputKind kind;
    Text held_line_end; // LF, CRLF or nothing
    size_t written;
    atomic_bool watched, begun, kept;
    atomic_bool writing;   // a write is under way
    atomic_bool line_open; // the stream may not end with a line end
};

// Global because a signal must find them.
static Output outputs[3];
static atomic_size_t output_count;
static atomic_bool abandoned;
static char *scratch_file;

static pthread_mutex_t write_lock = PTHREAD_MUTEX_INITIALIZER;
static bool waiting_for_input; // under `write_lock`

static bool fail_to_write(const Output *output, Error *error)
{
    if (errno == EPIPE)
        raise(SIGPIPE);
    return fail(error, "cannot write %s: %s", output->name, strerror(errno));
}

static OutputKind kind_of(const Destination *destination)
{
    struct stat status;
    if (destination->temporary)
        return OUTPUT_NAMED_FILE;
    if (isatty(destination->descriptor))
        return OUTPUT_TERMINAL;
    if (fstat(destination->descriptor, &status) != 0)
        return OUTPUT_DEVICE;
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
        return OUTPUT_PIPE;
    return S_ISREG(status.st_mode) ? OUTPUT_REDIRECTED : OUTPUT_DEVICE;
}

// Whether another tool may read what we leave, however we end.
static bool is_read_on(const Output *output)
{
    return output->kind == OUTPUT_PIPE || output->kind == OUTPUT_REDIRECTED;
}

Output *output_open(const char *path, Error *error)
{
    Output *output = &outputs[output_count];
    output->name = path && strcmp(path, "-") != 0 ? path : "the output";
    if (!destination_open(&output->destination, path)) {
        fail_to_write(output, error);
        return NULL;
    }
    output->kind = kind_of(&output->destination);
    output->held_line_end = text_of("");
    // Other commands may write to the same pipe, and a tool that left nothing would not be missed.
    output->begun = output->kind == OUTPUT_PIPE;
    output_count++;
    return output;
}

bool output_is_terminal(const Output *output)
{
    return output->kind == OUTPUT_TERMINAL;
}

enum { FAILURE_LINE_ROOM = 64 }; // the tools' names are short

static Text failure_line(char *room, bool line_open)
{
    char *end = stpcpy(room, line_open ? "\n" : "");
    end = stpcpy(end, FAILURE_MARK " ");
    end = stpcpy(end, message_tool());
    end = stpcpy(end, "\n");
    return text_between(room, end);
}

void output_watch(Output *output)
{
    char room[FAILURE_LINE_ROOM];
    if (is_read_on(output))
        output->watched = watcher_start(output->destination.descriptor, failure_line(room, true));
}

void output_begin(Output *output)
{
    output->begun = true;
}

// Writes the line end that was held back, and then `text`. The caller holds `write_lock`.
static bool write_on(Output *output, Text text)
{
    Text line_end = output->held_line_end;
    if (!line_end.length && !text.length)
        return true;
    // Set before `abandoned` is read: so either we see the failure, or its handler sees us.
    output->writing = true;
    while (abandoned)
        pause(); // another thread is ending the process
    output->begun = true;
    output->line_open = true;
    output->held_line_end = text_of("");
    file_count_flow(output->destination.descriptor, &output->written, text.length);
    // In one call, or a full pipe would stop us just after the line end.
    bool written = file_write_both(output->destination.descriptor, line_end, text);
    if (written)
        output->line_open = text.length && text.bytes[text.length - 1] != '\n';
    output->writing = false;
    return written;
}

static Text line_end_of(Text text)
{
    if (text.length >= 2 && text_is(text_after(text, text.length - 2), "\r\n"))
        return text_of("\r\n");
    return text_of(text.bytes[text.length - 1] == '\n' ? "\n" : "");
}

bool output_write(Output *output, Text text, Error *error)
{
    if (!text.length)
        return true;
    if (output->kind == OUTPUT_TERMINAL)
        progress_clear();
    pthread_mutex_lock(&write_lock);
    Text held = is_read_on(output) && !waiting_for_input ? line_end_of(text) : text_of("");
    bool written = write_on(output, (Text){text.bytes, text.length - held.length});
    if (written)
        output->held_line_end = held;
    pthread_mutex_unlock(&write_lock);
    return written || fail_to_write(output, error);
}

bool output_write_and_free(Output *output, Buffer *text, Error *error)
{
    bool ok = output_write(output, buffer_text(text), error);
    buffer_free(text);
    return ok;
}

// A reader such as head(1) may have left with all that it wanted. A last line end, which would
// have reached it had we not held it back, is no reason for SIGPIPE.
static bool write_held_line_end(Output *output)
{
    sigset_t broken_pipe, usual;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &usual);
    bool written = write_on(output, text_of(""));
    bool reader_left = !written && errno == EPIPE;
    if (reader_left)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return written || reader_left;
}

// A line end that cannot be written stays held, so the next write or the commit reports the fault.
static bool end_line(Output *output)
{
    pthread_mutex_lock(&write_lock);
    Text held = output->held_line_end;
    bool ended = !held.length || write_held_line_end(output);
    if (!ended)
        output->held_line_end = held;
    pthread_mutex_unlock(&write_lock);
    return ended;
}

void outputs_end_lines(void)
{
    for (size_t i = 0; i < output_count; i++)
        end_line(&outputs[i]);
}

void outputs_set_waiting(bool waiting)
{
    pthread_mutex_lock(&write_lock);
    waiting_for_input = waiting;
    pthread_mutex_unlock(&write_lock);
    if (waiting)
        outputs_end_lines();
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
    if (output->kept)
        return true;
    if (!end_line(output) || !destination_finish(&output->destination))
        return fail_to_write(output, error);
    if (!destination_install(&output->destination))
        return fail_to_write(output, error);
    output->kept = true;
    return true;
}

static void remove_files(void)
{
    if (scratch_file)
        unlink(scratch_file);
    for (size_t i = 0; i < output_count; i++)
        if (!outputs[i].kept)
            destination_discard(&outputs[i].destination);
}

bool outputs_commit(Error *error)
{
    // The main output was opened first, and is replaced only if all else went well.
    for (size_t i = output_count; i > 0; i--)
        if (!output_keep(&outputs[i - 1], error))
            return false;
    watcher_dismiss();
    remove_files();
    return true;
}

void outputs_discard_files(void)
{
    outputs_end_lines();
    watcher_dismiss();
    remove_files();
}

// Whether a line written now might have to wait for the reader, or be followed by more rows.
static bool is_busy_pipe(const Output *output)
{
    struct pollfd room = {.fd = output->destination.descriptor, .events = POLLOUT};
    return output->kind == OUTPUT_PIPE && (output->writing || poll(&room, 1, 0) <= 0);
}

static void mark_as_failed(const Output *output)
{
    if (output->watched && is_busy_pipe(output))
        return; // the watcher can wait, and we need not
    if (is_read_on(output) && output->begun && !output->kept) {
        char room[FAILURE_LINE_ROOM];
        Text line = failure_line(room, output->line_open || output->writing);
        file_write(output->destination.descriptor, line.bytes, line.length);
    }
    if (output->watched)
        watcher_dismiss();
}

void outputs_abandon(void)
{
    remove_files();
    if (atomic_exchange(&abandoned, true))
        return;
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < output_count; i++)
        mark_as_failed(&outputs[i]);
}
