#include "figure.h"

#include <ctype.h>
#include <math.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "number/number.h"

// gnuplot runs backquoted text and expands @names as it reads a line, and only later turns octal
// escapes into bytes. So nothing but letters and blanks is written as itself. Digits are not,
// because version 5 reads one that follows an escape such as \055 as part of it.
static void put_byte(Buffer *out, unsigned char byte)
{
    if (isalpha(byte) || byte == ' ')
        buffer_put_char(out, (char)byte);
    else
        buffer_printf(out, "\\%03o", byte);
}

void figure_put_string(Buffer *out, const char *text)
{
    Buffer printable = {0};
    buffer_put_escaped(&printable, text_of(text));
    buffer_put_char(out, '"');
    const unsigned char *next = (unsigned char *)buffer_string(&printable);
    while (*next) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate(next, -1, &character);
        if (length <= 0) {
            put_byte(out, '?'); // not UTF-8
            next++;
            continue;
        }
        for (utf8proc_ssize_t i = 0; i < length; i++)
            put_byte(out, next[i]);
        next += length;
    }
    buffer_put_char(out, '"');
    buffer_free(&printable);
}

void figure_set(Figure *figure, const char *what, const char *text)
{
    buffer_printf(&figure->script, "set %s ", what);
    figure_put_string(&figure->script, text);
    buffer_put_char(&figure->script, '\n');
}

void figure_set_phrase(Figure *figure, const char *what, const char *prefix, const char *text)
{
    char *phrase = string_printf("%s%s", prefix, text);
    figure_set(figure, what, phrase);
    free(phrase);
}

void figure_set_range(Figure *figure, const char *axis, Extent extent, double margin)
{
    if (extent.least > extent.most)
        extent = (Extent){0, 1};
    double length = extent.most - extent.least;
    if (length == 0)
        length = 1 + fabs(extent.most);
    buffer_printf(&figure->script, "set %srange [%.17e:%.17e]\n", axis,
                  extent.least - margin * length, extent.most + margin * length);
}

void figure_fit_ranges(Figure *figure)
{
    buffer_puts(&figure->script,
                "set offsets graph 0.02, graph 0.02, graph 0.04, graph 0.04\nset autoscale fix\n");
}

// gnuplot takes a tic's label for a format, so each % in it is doubled.
void figure_add_tic(Figure *figure, const char *axis, const char *label, size_t place)
{
    Buffer format = {0};
    for (const char *c = label; *c; c++) {
        if (*c == '%')
            buffer_put_char(&format, '%');
        buffer_put_char(&format, *c);
    }
    buffer_printf(&figure->script, "set %stics add (", axis);
    figure_put_string(&figure->script, buffer_string(&format));
    buffer_printf(&figure->script, " %zu)\n", place);
    buffer_free(&format);
}

void figure_slant_crowded_tics(Figure *figure, const Names *labels)
{
    enum { LETTERS_ACROSS = 50 };
    if (labels->pool.length > LETTERS_ACROSS)
        buffer_puts(&figure->script, "set xtics rotate by 45 right\n");
}

void figure_begin_data(Figure *figure)
{
    buffer_printf(&figure->script, "$data%zu << END\n", ++figure->blocks);
}

void figure_gap(Figure *figure)
{
    // Only a line of numbers ends with a blank, so no gap starts a block or follows another.
    Buffer *script = &figure->script;
    if (script->bytes[script->length - 2] == ' ')
        buffer_put_char(script, '\n');
}

void figure_point(Figure *figure, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            figure_gap(figure);
            return;
        }
    }
    for (size_t i = 0; i < count; i++) {
        buffer_put_number(&figure->script, values[i]);
        buffer_put_char(&figure->script, ' ');
    }
    buffer_put_char(&figure->script, '\n');
}

const char *colour_name(int colour)
{
    // Okabe and Ito's colours, which the colour-blind can tell apart.
    static const char *const colours[COLOUR_COUNT] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                      "#e69f00", "#56b4e9", "#000000"};
    return colour == COLOUR_GUIDE ? "#666666" : colours[colour % COLOUR_COUNT];
}

static void put_look(Figure *figure, int colour, const char *title)
{
    // As text, each colour is a character; a guide's is a full stop.
    if (figure->format == FORMAT_TEXT && colour != COLOUR_OWN)
        buffer_printf(&figure->plots, " linetype %d", colour % COLOUR_BLACK + 1);
    else if (colour != COLOUR_OWN)
        buffer_printf(&figure->plots, " linecolor rgb '%s'", colour_name(colour));
    buffer_puts(&figure->plots, title ? " title " : " notitle");
    if (title)
        figure_put_string(&figure->plots, title);
}

bool figure_end_data(Figure *figure, const char *columns, const char *style, int colour,
                     const char *title)
{
    Text script = buffer_text(&figure->script);
    bool empty = text_is(text_after(script, script.length - 4), "END\n");
    buffer_puts(&figure->script, "END\n");
    if (empty)
        return false;
    buffer_printf(&figure->plots, "%s$data%zu using %s with %s", figure->plots.length ? ", " : "",
                  figure->blocks, columns, style);
    put_look(figure, colour, title);
    return true;
}

void figure_key_entry(Figure *figure, const char *style, int colour, const char *title)
{
    buffer_printf(&figure->plots, "%sNaN with %s", figure->plots.length ? ", " : "", style);
    put_look(figure, colour, title);
}

void figure_guide(Figure *figure, const char *function, const char *title)
{
    buffer_printf(&figure->plots, "%s%s with lines dashtype 2 linewidth 1.5",
                  figure->plots.length ? ", " : "", function);
    put_look(figure, COLOUR_GUIDE, title);
}

void figure_plot(Figure *figure)
{
    const char *parts = figure->has_ranges ? "NaN notitle" : "[0:1] [0:1] NaN notitle";
    if (figure->plots.length)
        parts = buffer_string(&figure->plots);
    buffer_printf(&figure->script, "plot %s\n", parts);
    figure->plots.length = 0;
}

void figure_free(Figure *figure)
{
    buffer_free(&figure->script);
    buffer_free(&figure->plots);
}

// About four fifths of the terminal's own.
int figure_small_font(const Figure *figure)
{
    switch (figure->format) {
    case FORMAT_PNG: return 9;
    case FORMAT_PDF: return 12;
    default: return 11;
    }
}
