#include "base/grid.h"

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

static void put_cell(Buffer *out, const GridCell *cell, size_t width)
{
    int spare = (int)(width - width_on_screen(text_of(cell->text)));
    buffer_printf(out, "%*s%s%*s  ", cell->right ? spare : 0, "", cell->text,
                  cell->right ? 0 : spare, "");
    if (!cell->ends_row)
        return;
    while (out->length && out->bytes[out->length - 1] == ' ')
        out->length--;
    buffer_put_char(out, '\n');
}

void grid_put(Buffer *out, Grid *grid)
{
    size_t *widths = column_widths(grid), column = 0;
    for (size_t i = 0; i < grid->count; i++) {
        const GridCell *cell = &grid->cells[i];
        put_cell(out, cell, widths[column]);
        column = cell->ends_row ? 0 : column + 1;
        free(cell->text);
    }
    free(widths);
    free(grid->cells);
    *grid = (Grid){0};
}
