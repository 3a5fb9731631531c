// The list of each file's curves.
#include <math.h>

#include "base/memory.h"
#include "convert.h"
#include "csv/write.h"

typedef struct {
    double count, top, bottom;
} Coverage;

static bool put_curves(Buffer *out, Las *las, FileNotes *notes, Error *error)
{
    las->notes = notes;
    Coverage *coverage = NEW(Coverage, las->log->count);
    for (size_t i = 0; i < las->log->count; i++)
        coverage[i] = (Coverage){0, NAN, NAN};
    while (las_next(las, error)) {
        for (size_t i = 0; i < las->log->count; i++) {
            double number;
            if (las_value(las, i, &number) != VALUE_NULL)
                coverage[i] = (Coverage){coverage[i].count + 1, fmin(coverage[i].top, las->depth),
                                         fmax(coverage[i].bottom, las->depth)};
        }
    }
    for (size_t i = 0; i < las->log->count; i++) {
        const Curve *curve = &las->log->curves[i];
        buffer_put_cell(out, text_of(las->well));
        buffer_put_cell(out, text_of(curve->name));
        buffer_put_cell(out, text_of(curve->unit));
        buffer_put_number_cell(out, coverage[i].count);
        buffer_put_number_cell(out, las->rows ? coverage[i].count / (double)las->rows : NAN);
        buffer_put_number_cell(out, coverage[i].top);
        buffer_put_number_cell(out, coverage[i].bottom);
        buffer_put_cell(out, text_of(curve->description));
        buffer_end_row(out);
    }
    free(coverage);
    return !las->failed && las_finish(las, NULL, error);
}

bool write_curve_list(Strings paths, const LasSettings *settings, Output *output, Error *error)
{
    Buffer text = {0};
    buffer_puts(&text, "WELL,curve,unit,values,coverage,top,bottom,description\n");
    FileNotes notes = {settings->context};
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        Las las;
        ok = las_open_aliased(&las, paths.items[i], settings, NULL, error) &&
             put_curves(&text, &las, &notes, error);
        las_close(&las);
    }
    file_notes_finish(&notes);
    ok = ok && output_write(output, buffer_text(&text), error);
    buffer_free(&text);
    return ok;
}
