#include "cli/output.h"

#include <errno.h>
#include <limits.h>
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
    char held[PIPE_BUF]; // all the output while it is so short, and then the last line end
    atomic_size_t held_length;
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

static void hold(Output *output, Text text)
{
    memcpy(output->held + output->held_length, text.bytes, text.length);
    output->held_length += text.length;
}

// Writes what was held back and then `text`, and holds `rest`. The caller holds `write_lock`.
static bool write_on(Output *output, Text text, Text rest)
{
    // Set before `abandoned` is read: so either we see the failure, or its handler sees us.
    output->writing = true;
    while (abandoned)
        pause(); // another thread is ending the process
    Text held = {output->held, output->held_length}, last = text.length ? text : held;
    output->begun = true;
    output->line_open = true;
    file_count_flow(output->destination.descriptor, &output->written, held.length + text.length);
    // In one call, or a full pipe would stop us just after the line end.
    bool written = file_write_both(output->destination.descriptor, held, text);
    if (written) {
        output->line_open = !last.length || last.bytes[last.length - 1] != '\n';
        output->held_length = 0;
        hold(output, rest);
    }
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
    bool may_hold = is_read_on(output) && !waiting_for_input, written = true;
    if (may_hold && !output->written && output->held_length + text.length <= sizeof output->held) {
        hold(output, text);
    } else {
        Text rest = may_hold ? line_end_of(text) : text_of("");
        written = write_on(output, (Text){text.bytes, text.length - rest.length}, rest);
    }
    pthread_mutex_unlock(&write_lock);
    return written || fail_to_write(output, error);
}

bool output_write_and_free(Output *output, Buffer *text, Error *error)
{
    bool ok = output_write(output, buffer_text(text), error);
    buffer_free(text);
    return ok;
}

// A reader such as head(1) may have left with all that it wanted. Text that would have reached
// it, had we not held it back, is no reason for SIGPIPE.
static bool write_what_is_held(Output *output)
{
    sigset_t broken_pipe, usual;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &usual);
    bool written = write_on(output, text_of(""), text_of(""));
    bool reader_left = !written && errno == EPIPE;
    if (reader_left) {
        output->held_length = 0;
        sigwait(&broken_pipe, &(int){0});
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return written || reader_left;
}

// What cannot be written stays held, so the next write or the commit reports the fault.
static bool flush(Output *output)
{
    pthread_mutex_lock(&write_lock);
    bool ended = !output->held_length || write_what_is_held(output);
    pthread_mutex_unlock(&write_lock);
    return ended;
}

void outputs_end_lines(void)
{
    for (size_t i = 0; i < output_count; i++)
        if (outputs[i].written)
            flush(&outputs[i]);
}

static void flush_all(void)
{
    for (size_t i = 0; i < output_count; i++)
        flush(&outputs[i]);
}

void outputs_set_waiting(bool waiting)
{
    pthread_mutex_lock(&write_lock);
    waiting_for_input = waiting;
    pthread_mutex_unlock(&write_lock);
    if (waiting)
        flush_all();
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
    if (!flush(output) || !destination_finish(&output->destination))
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
    flush_all();
    watcher_dismiss();
    remove_files();
}

// Whether a line written now might have to wait for the reader, or be followed by more rows.
static bool is_busy_pipe(const Output *output)
{
    struct pollfd room = {.fd = output->destination.descriptor, .events = POLLOUT};
    if (output->kind != OUTPUT_PIPE)
        return false;
    poll(&room, 1, 0);
    bool has_no_reader = room.revents & (POLLERR | POLLHUP);
    return !has_no_reader && (output->writing || !(room.revents & POLLOUT));
}

static void mark_as_failed(const Output *output)
{
    if (output->watched && is_busy_pipe(output))
        return; // the watcher can wait, and we need not
    if (is_read_on(output) && (output->begun || output->held_length) && !output->kept) {
        char room[FAILURE_LINE_ROOM];
        Text held = {output->held, output->writing ? 0 : output->held_length};
        bool line_open = held.length ? !line_end_of(held).length : output->line_open;
        file_write_both(output->destination.descriptor, held,
                        failure_line(room, line_open || output->writing));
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
