#include "cli/progress.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/message.h"

static struct {
    bool enabled, shown;
    double started, last_tried;
} progress;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void progress_start(void)
{
    progress.enabled = isatty(STDERR_FILENO) && !message_is_quiet();
    progress.started = now();
}

static bool set_terminal_lock(short type)
{
    return fcntl(STDERR_FILENO, F_SETLK, &(struct flock){.l_type = type}) == 0;
}

static bool is_due(double delay)
{
    if (!progress.enabled)
        return false;
    double time = now();
    if (time < progress.started + delay || time < progress.last_tried + 0.2)
        return false;
    progress.last_tried = time;
    progress.shown = set_terminal_lock(F_WRLCK);
    return progress.shown;
}

// A line that wrapped could not be erased, so it is cut to the terminal's width.
static void show(Buffer *line)
{
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col)
        line->length = smaller(line->length, window.ws_col - 1U);
    buffer_puts(line, "\033[K\r");
    file_write(STDERR_FILENO, line->bytes, line->length);
    buffer_free(line);
}

void progress_reading(size_t bytes, size_t total_bytes, size_t rows)
{
    // A stage that can tell the time left gets the first turn at the lock.
    if (!is_due(total_bytes ? 1 : 1.3))
        return;
    double megabytes = (double)bytes / 1e6, total = (double)total_bytes / 1e6;
    double rate = megabytes / (now() - progress.started);
    Buffer line = {0};
    buffer_printf(&line, "%s: %.1f MB, %zu rows, %.1f MB/s", message_tool(), megabytes, rows, rate);
    if (bytes && total_bytes >= bytes)
        buffer_printf(&line, ", %.0f%%, %.0f s left", 100 * megabytes / total,
                      (total - megabytes) / rate);
    show(&line);
}

void progress_iterating(size_t iteration, double loss)
{
    if (!is_due(1))
        return;
    Buffer line = {0};
    buffer_printf(&line, "%s: iteration %zu, loss %.10g", message_tool(), iteration, loss);
    show(&line);
}

void progress_clear(void)
{
    if (!progress.shown)
        return;
    file_write(STDERR_FILENO, "\r\033[K", 4);
    set_terminal_lock(F_UNLCK);
    progress.shown = false;
}
