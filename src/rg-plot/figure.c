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

Extent extent_with_margin(Extent extent, double margin)
{
    if (extent.least > extent.most)
        extent = (Extent){0, 1};
    double length = extent.most - extent.least;
    if (length == 0)
        length = 1 + fabs(extent.most);
    return (Extent){extent.least - margin * length, extent.most + margin * length};
}

void figure_set_range(Figure *figure, const char *axis, Extent extent, double margin)
{
    extent = extent_with_margin(extent, margin);
    buffer_printf(&figure->script, "set %srange [%.17e:%.17e]\n", axis, extent.least, extent.most);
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
    if (colour == COLOUR_FAINT)
        return "#bbbbbb";
    return colour == COLOUR_GUIDE ? "#666666" : colours[colour % COLOUR_COUNT];
}

static void put_look(const Figure *figure, Buffer *parts, int colour, const char *title)
{
    // As text, each colour is a character; a guide's is a full stop.
    if (figure->format == FORMAT_TEXT && colour != COLOUR_OWN)
        buffer_printf(parts, " linetype %d", colour < 0 ? 0 : colour % COLOUR_BLACK + 1);
    else if (colour != COLOUR_OWN)
        buffer_printf(parts, " linecolor rgb '%s'", colour_name(colour));
    buffer_puts(parts, title ? " title " : " notitle");
    if (title)
        figure_put_string(parts, title);
}

// False if the block has no point.
static bool close_block(Figure *figure)
{
    Text script = buffer_text(&figure->script);
    bool empty = text_is(text_after(script, script.length - 4), "END\n");
    buffer_puts(&figure->script, "END\n");
    return !empty;
}

static Buffer *next_part(Buffer *parts)
{
    if (parts->length)
        buffer_puts(parts, ", ");
    return parts;
}

static void add_part(Figure *figure, Buffer *parts, const char *columns, const char *style,
                     int colour, const char *title)
{
    buffer_printf(next_part(parts), "$data%zu using %s with %s", figure->blocks, columns, style);
    put_look(figure, parts, colour, title);
}

bool figure_end_data(Figure *figure, const char *columns, const char *style, int colour,
                     const char *title)
{
    if (!close_block(figure))
        return false;
    add_part(figure, &figure->plots, columns, style, colour, title);
    return true;
}

// A white edge sets it off from dots of its own colour.
void figure_end_line_on_top(Figure *figure, int colour, const char *title)
{
    if (!close_block(figure))
        return;
    if (figure->format != FORMAT_TEXT)
        add_part(figure, &figure->overlays, "1:2", "lines linewidth 5 linecolor rgb 'white'",
                 COLOUR_OWN, NULL);
    add_part(figure, &figure->overlays, "1:2", "lines linewidth 2.5", colour, title);
}

void figure_key_entry(Figure *figure, const char *style, int colour, const char *title)
{
    buffer_printf(next_part(&figure->plots), "NaN with %s", style);
    put_look(figure, &figure->plots, colour, title);
}

static char *dot_style(const Figure *figure, int colour, double size)
{
    static const int shapes[] = {7, 9, 5, 13, 11, 6, 8, 4, 12};
    static const char letters[] = "ox+*#abcdefghijk";
    size_t series = colour < 0 ? 0 : (size_t)colour;
    if (figure->format == FORMAT_TEXT)
        return string_printf("points pointtype '%c'",
                             colour < 0 ? '.' : letters[series % strlen(letters)]);
    return string_printf("points pointtype %d pointsize %g",
                         shapes[series / COLOUR_COUNT % COUNT_OF(shapes)], size);
}

// The key has a large dot, since a small one would not show its colour.
void figure_end_dots(Figure *figure, int colour, double size, const char *title)
{
    char *style = dot_style(figure, colour, size);
    char *large = dot_style(figure, colour, 0.9);
    if (figure_end_data(figure, "1:2", style, colour, NULL) && title)
        figure_key_entry(figure, large, colour, title);
    free(style);
    free(large);
}

void figure_guide(Figure *figure, const char *function, const char *title)
{
    buffer_printf(next_part(&figure->plots), "%s with lines dashtype 2 linewidth 1.5", function);
    put_look(figure, &figure->plots, COLOUR_GUIDE, title);
}

void figure_plot(Figure *figure)
{
    if (figure->overlays.length)
        buffer_put(next_part(&figure->plots), buffer_text(&figure->overlays));
    figure->overlays.length = 0;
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
    buffer_free(&figure->overlays);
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
