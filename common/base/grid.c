#include "base/grid.h"

#include <ctype.h>
#include <math.h>
#include <utf8proc.h>

#include "base/error.h"
#include "base/memory.h"

void grid_add_text(Grid *grid, Text text)
{
    Buffer printable = {0};
    buffer_put_escaped(&printable, text);
    APPEND(grid->cells, grid->count, (GridCell){buffer_string(&printable)});
}

void grid_add_heading(Grid *grid, Text text)
{
    grid_add_text(grid, text);
    grid->cells[grid->count - 1].right = true;
}

void grid_add_number(Grid *grid, double value, int digits)
{
    bool is_count = value == floor(value) && fabs(value) < 1e15;
    char *text = isnan(value) ? text_copy(text_of(""))
                              : string_printf("%.*g", is_count ? 15 : digits, value);
    APPEND(grid->cells, grid->count, (GridCell){text, true});
}

void grid_end_row(Grid *grid)
{
    grid->cells[grid->count - 1].ends_row = true;
}

size_t width_on_screen(Text text)
{
    size_t width = 0;
    while (text.length) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text.bytes,
                                                   (utf8proc_ssize_t)text.length, &character);
        width += length > 0 ? (size_t)utf8proc_charwidth(character) : 1;
        text = text_after(text, length > 0 ? (size_t)length : 1);
    }
    return width;
}

// The caller frees the list.
static size_t *column_widths(const Grid *grid)
{
    size_t *widths = NEW(size_t, grid->count), column = 0;
    for (size_t i = 0; i < grid->count; i++) {
        widths[column] = larger(widths[column], width_on_screen(text_of(grid->cells[i].text)));
        column = grid->cells[i].ends_row ? 0 : column + 1;
    }
    return widths;
}

static void put_padded(Buffer *out, const GridCell *cell, size_t width)
{
    int spare = (int)(width - width_on_screen(text_of(cell->text)));
    buffer_printf(out, "%*s%s%*s", cell->right ? spare : 0, "", cell->text, cell->right ? 0 : spare,
                  "");
}

void grid_free(Grid *grid)
{
    for (size_t i = 0; i < grid->count; i++)
        free(grid->cells[i].text);
    free(grid->cells);
    *grid = (Grid){0};
}

void grid_put(Buffer *out, Grid *grid)
{
    size_t *widths = column_widths(grid), column = 0;
    for (const GridCell *cell = grid->cells; cell < grid->cells + grid->count; cell++) {
        put_padded(out, cell, widths[column++]);
        buffer_puts(out, "  ");
        if (!cell->ends_row)
            continue;
        while (out->length && out->bytes[out->length - 1] == ' ')
            out->length--;
        buffer_put_char(out, '\n');
        column = 0;
    }
    free(widths);
    grid_free(grid);
}

// An underscore between letters or digits starts no emphasis, so std_error can stay readable.
static bool is_within_word(Text text, size_t at)
{
    return at > 0 && at + 1 < text.length && isalnum((unsigned char)text.bytes[at - 1]) &&
           isalnum((unsigned char)text.bytes[at + 1]);
}

void buffer_put_markdown(Buffer *out, Text text)
{
    // CommonMark's marks, and those that GitHub and pandoc add for tables, formulas and citations.
    static const char marks[] = "\\`*_[]<>&#|~^$@";
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (c && strchr(marks, c) && !(c == '_' && is_within_word(text, i)))
            buffer_put_char(out, '\\');
        buffer_put_char(out, c);
    }
}

static void put_markdown_rule(Buffer *out, const GridCell *header, const size_t *widths,
                              size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        buffer_puts(out, "|-");
        for (size_t i = 0; i < widths[column]; i++)
            buffer_put_char(out, '-');
        buffer_put_char(out, header[column].right ? ':' : '-');
    }
    buffer_puts(out, "|\n");
}

void grid_put_markdown(Buffer *out, Grid *grid)
{
    for (GridCell *cell = grid->cells; cell < grid->cells + grid->count; cell++) {
        Buffer escaped = {0};
        buffer_put_markdown(&escaped, text_of(cell->text));
        free(cell->text);
        cell->text = buffer_string(&escaped);
    }
    size_t *widths = column_widths(grid), column = 0, columns = 0;
    for (const GridCell *cell = grid->cells; cell < grid->cells + grid->count; cell++) {
        buffer_puts(out, "| ");
        put_padded(out, cell, widths[column++]);
        buffer_put_char(out, ' ');
        if (!cell->ends_row)
            continue;
        while (column < columns)
            buffer_printf(out, "| %*s ", (int)widths[column++], "");
        buffer_puts(out, "|\n");
        if (!columns) {
            columns = column;
            put_markdown_rule(out, grid->cells, widths, columns);
        }
        column = 0;
    }
    free(widths);
    grid_free(grid);
}
