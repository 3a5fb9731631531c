#include "gnuplot.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/child.h"

static void put_terminal(Buffer *out, const Figure *figure)
{
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col < 40 || window.ws_row < 16)
        window = (struct winsize){.ws_row = 30, .ws_col = 80};
    buffer_puts(out, "set encoding utf8\n");
    if (figure->format == FORMAT_TEXT)
        buffer_printf(out, "set terminal dumb nofeed size %d,%d\n", window.ws_col - 1,
                      window.ws_row - 2);
    else if (figure->format == FORMAT_PNG)
        buffer_printf(
            out,
            "set terminal pngcairo size %.0f,%.0f font 'sans,11' fontscale 1.5 linewidth 1.5 pointscale 1.5\n",
            150 * figure->width, 150 * figure->height);
    else if (figure->format == FORMAT_PDF)
        buffer_printf(out, "set terminal pdfcairo size %.1f,%.1f font 'sans,15'\n", figure->width,
                      figure->height);
    else
        buffer_printf(out,
                      "set terminal svg size %.0f,%.0f font 'sans-serif,14' background 'white'\n",
                      100 * figure->width, 100 * figure->height);
    buffer_puts(
        out,
        "set termoption noenhanced\nset border 3\nset tics nomirror out\nset key below horizontal Left reverse samplen 2 width 1\n");
    if (figure->format != FORMAT_TEXT)
        buffer_puts(out, "set key height 1\nset grid back linetype 1 linecolor rgb '#e6e6e6'\n");
}

static bool pass_on(int from, Output *output, Error *error)
{
    char bytes[1 << 16];
    for (;;) {
        ssize_t got = read(from, bytes, sizeof bytes);
        if (got == 0)
            return true;
        if (got < 0)
            return fail(error, "cannot read from gnuplot: %s", strerror(errno));
        if (!output_write(output, (Text){bytes, (size_t)got}, error))
            return false;
    }
}

static bool run_on_file(int script, Output *output, Error *error)
{
    static const char *const command[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    setenv("LC_ALL", "C.UTF-8",
           1); // in a locale that is not UTF-8, gnuplot warns of its degree sign
    Child child;
    Error cause;
    if (!child_start(&child, command, script, &cause))
        return fail(error, "%s\nInstall it: apt-get install gnuplot-nox", cause.message);
    if (pass_on(child.output, output, error))
        return child_finish(&child, "gnuplot", error);
    child_finish(&child, "gnuplot", &cause);
    return false;
}

// The script waits in a file, so that neither program can block the other.
static bool run_gnuplot(Text script, Output *output, Error *error)
{
    int file;
    if (!file_open_unnamed(&file, error))
        return false;
    bool ok;
    if (file_write(file, script.bytes, script.length) && lseek(file, 0, SEEK_SET) == 0)
        ok = run_on_file(file, output, error);
    else
        ok = fail(error, "cannot write a temporary file in %s: %s", file_temporary_folder(),
                  strerror(errno));
    close(file);
    return ok;
}

bool figure_draw(Figure *figure, Output *output, Error *error)
{
    Buffer script = {0};
    put_terminal(&script, figure);
    buffer_put(&script, buffer_text(&figure->script));
    bool ok = figure->format == FORMAT_SCRIPT ? output_write(output, buffer_text(&script), error)
                                              : run_gnuplot(buffer_text(&script), output, error);
    buffer_free(&script);
    return ok;
}
