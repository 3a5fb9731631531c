#include "cli/sheet.h"

#include "csv/write.h"

Sheet sheet_open(Output *output, bool markdown)
{
    return (Sheet){output, markdown || output_is_terminal(output), markdown};
}

void sheet_add_header(Sheet *sheet, const char *names, size_t text_columns)
{
    Text rest = text_of(names);
    for (size_t column = 0; rest.length; column++) {
        if (column < text_columns)
            sheet_add_text(sheet, text_cut(&rest, ','));
        else
            sheet_add_heading(sheet, text_cut(&rest, ','));
    }
    sheet_end_row(sheet);
}

void sheet_add_text(Sheet *sheet, Text text)
{
    if (sheet->aligned)
        grid_add_text(&sheet->grid, text);
    else
        buffer_put_cell(&sheet->text, text);
}

void sheet_add_heading(Sheet *sheet, Text text)
{
    if (sheet->aligned)
        grid_add_heading(&sheet->grid, text);
    else
        buffer_put_cell(&sheet->text, text);
}

void sheet_add_number(Sheet *sheet, double value, int digits)
{
    if (sheet->aligned)
        grid_add_number(&sheet->grid, value, digits);
    else
        buffer_put_number_cell(&sheet->text, value);
}

static void flush(Sheet *sheet)
{
    if (sheet->markdown)
        grid_put_markdown(&sheet->text, &sheet->grid);
    else
        grid_put(&sheet->text, &sheet->grid);
    if (sheet->error.status == STATUS_DONE)
        output_write(sheet->output, buffer_text(&sheet->text), &sheet->error);
    sheet->text.length = 0;
}

void sheet_end_row(Sheet *sheet)
{
    enum { WORTH_A_WRITE = 1 << 18 };
    if (sheet->aligned)
        grid_end_row(&sheet->grid);
    else
        buffer_end_row(&sheet->text);
    if (sheet->text.length > WORTH_A_WRITE)
        flush(sheet);
}

bool sheet_finish(Sheet *sheet, Error *error)
{
    flush(sheet);
    if (sheet->error.status == STATUS_DONE)
        return true;
    *error = sheet->error;
    return false;
}

void sheet_free(Sheet *sheet)
{
    grid_free(&sheet->grid);
    buffer_free(&sheet->text);
}
