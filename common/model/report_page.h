// The lines and tables of a report, as plain text or as Markdown.
#pragma once

#include "base/grid.h"
#include "model/report.h"

// Plain text passes it only where the names are too long for it.
enum { REPORT_WIDTH = 80 };

// Set the first two.
typedef struct {
    Buffer *out;
    ReportStyle style;
    bool has_text, wants_gap;
} Page;

// Whatever comes next starts after an empty line.
void page_end_paragraph(Page *page);

// In Markdown, a heading is a paragraph in bold, and a line is an item of a list.
typedef enum { LINE_HEADING, LINE_ITEM } LineKind;
PRINTF_LIKE(3) void page_put(Page *page, LineKind kind, const char *format, ...);
#define page_put_heading(page, ...) page_put(page, LINE_HEADING, __VA_ARGS__)
#define page_put_line(page, ...) page_put(page, LINE_ITEM, __VA_ARGS__)

// As a paragraph. Empties the grid.
void page_put_grid(Page *page, Grid *grid);
