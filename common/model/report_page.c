#include "model/report_page.h"

#include "base/memory.h"

void page_end_paragraph(Page *page)
{
    page->wants_gap = page->has_text;
}

static void start_text(Page *page)
{
    if (page->wants_gap)
        buffer_put_char(page->out, '\n');
    page->wants_gap = false;
    page->has_text = true;
}

// Breaks the line at blanks, where it would pass the report's width.
static void put_wrapped(Buffer *out, Text line)
{
    size_t width = 0;
    for (Text rest = line; rest.length;) {
        Text word = text_cut(&rest, ' ');
        if (width && width + 1 + word.length > REPORT_WIDTH) {
            buffer_puts(out, "\n ");
            width = 1;
        }
        if (width) {
            buffer_put_char(out, ' ');
            width++;
        }
        buffer_put(out, word);
        width += word.length;
    }
}

// An item that starts with a user's "- a" or "1. a" must not open a list of its own.
static void put_item(Buffer *out, Text line)
{
    size_t digits = strspn(line.bytes, "0123456789");
    buffer_printf(out, "- %.*s", (int)digits, line.bytes);
    if (digits < line.length && strchr("-+.)", line.bytes[digits]))
        buffer_put_char(out, '\\');
    buffer_put_markdown(out, text_after(line, digits));
}

void page_put(Page *page, LineKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = string_printf_list(format, arguments);
    va_end(arguments);
    start_text(page);
    if (!page->style.markdown) {
        put_wrapped(page->out, text_of(line));
    } else if (kind == LINE_ITEM) {
        put_item(page->out, text_of(line));
    } else {
        buffer_puts(page->out, "**");
        buffer_put_markdown(page->out, text_trim(text_of(line)));
        buffer_puts(page->out, "**");
        page_end_paragraph(page);
    }
    buffer_put_char(page->out, '\n');
    free(line);
}

void page_put_grid(Page *page, Grid *grid)
{
    page_end_paragraph(page);
    start_text(page);
    if (page->style.markdown)
        grid_put_markdown(page->out, grid);
    else
        grid_put(page->out, grid);
    page_end_paragraph(page);
}
