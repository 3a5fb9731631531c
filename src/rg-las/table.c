// LAS files as one table, and the list of their curves.
#include <ctype.h>

#include "base/memory.h"
#include "cli/progress.h"
#include "convert.h"
#include "csv/limits.h"
#include "csv/write.h"
#include "las.h"

typedef struct {
    char *name, *unit;
    const char *file; // that gave the unit
} UnionCurve;

typedef struct {
    Names names; // in upper case
    UnionCurve *curves;
    size_t count;
} Union;

// The spellings of one unit that are in common use.
static bool is_same_unit(const char *a, const char *b)
{
    static const char *const alike[] = {"gapi|api",
                                        "g/cm3|g/cc|g/c3|gm/cc",
                                        "kg/m3|k/m3",
                                        "us/ft|us/f|usec/ft",
                                        "us/m|usec/m",
                                        "ohmm|ohm.m|ohm-m|ohm*m",
                                        "v/v|m3/m3|ft3/ft3|frac|dec|decp",
                                        "%|pu",
                                        "ft|f|feet",
                                        "m|meter|meters|metre|metres",
                                        "in|inch|inches",
                                        "b/e|b/elec|barns/e"};
    char *lower[] = {text_copy(text_of(a)), text_copy(text_of(b))};
    for (size_t i = 0; i < 2; i++)
        for (char *c = lower[i]; *c; c++)
            *c = (char)tolower((unsigned char)*c);
    bool same = strcmp(lower[0], lower[1]) == 0;
    for (size_t i = 0; i < COUNT_OF(alike); i++)
        same |= choice_number(alike[i], lower[0]) && choice_number(alike[i], lower[1]);
    free(lower[0]);
    free(lower[1]);
    return same;
}

static bool unite_curves(Union *all, const Las *las, Error *error)
{
    for (const Curve *curve = las->log->curves; curve < las->log->curves + las->log->count;
         curve++) {
        size_t place = names_add_upper(&all->names, text_of(curve->name));
        if (place == all->count)
            APPEND(all->curves, all->count, (UnionCurve){text_copy(text_of(curve->name))});
        UnionCurve *known = &all->curves[place];
        if (*curve->unit && !known->unit) {
            known->unit = text_copy(text_of(curve->unit));
            known->file = las->name;
        }
        if (*curve->unit && !is_same_unit(known->unit, curve->unit) &&
            !context_trusts(las->context, GUARD_UNITS))
            return fail(
                error,
                "%s: %s is in %s here, but in %s in %s\n"
                "Read the files apart and convert one with rg-design --let. If the units are the same, say --trust=units.",
                las->name, SHOWN_STRING(curve->name), SHOWN_STRING(curve->unit),
                SHOWN_STRING(known->unit), known->file);
    }
    return all->count < MOST_COLUMNS ||
           fail(error, "%s: the files have more curves than the limit of 16,384 columns",
                las->name);
}

// Returns whether the value was text.
static bool put_value(Buffer *out, const Las *las, Text value)
{
    double number;
    bool is_text = !las_number(las, value, &number);
    if (is_text)
        buffer_put_field(out, value);
    else if (!isnan(number))
        buffer_commit(out, las_put_number(buffer_reserve(out, value.length), value));
    return is_text;
}

typedef struct {
    Output *output;
    Buffer text;
    size_t bytes, total_bytes, rows;
} Writing;

static bool put_rows(Writing *writing, Las *las, Union *all, Error *error)
{
    size_t *curve_of = NEW(size_t, all->count);
    for (size_t place = 0; place < all->count; place++)
        curve_of[place] = las_curve_named(las, text_of(all->curves[place].name));
    Buffer well = {0};
    buffer_put_field(&well, text_of(las->well));
    bool ok = true, text_met = las->version >= 3; // where text is ordinary
    while (ok && las_next(las, error)) {
        buffer_put(&writing->text, buffer_text(&well));
        for (size_t place = 0; place < all->count; place++) {
            buffer_put_char(&writing->text, ',');
            if (curve_of[place] != NOT_FOUND &&
                put_value(&writing->text, las, las->values[curve_of[place]]) && !text_met) {
                text_met = true;
                context_note(
                    las->context,
                    "%s:%zu: %s is \"%s\", which is passed on as text; if it marks a missing value, give it to the next tool as --na",
                    las->name, las->lines.number, SHOWN_STRING(all->curves[place].name),
                    SHOWN(las->values[curve_of[place]]));
            }
        }
        buffer_put_char(&writing->text, '\n');
        ok = write_when_full(writing->output, &writing->text, error);
        if (++writing->rows % 4096 == 0)
            progress_reading(writing->bytes + las->lines.source.consumed, writing->total_bytes,
                             writing->rows);
    }
    writing->bytes += las->lines.source.consumed;
    free(curve_of);
    buffer_free(&well);
    return ok && !las->failed && las_finish(las, NULL, error);
}

// Every header is read first. A file is then opened again, so any number of them can be named;
// a pipe cannot be, and stays open.
bool write_table(Strings paths, const LasSettings *settings, Output *output, Error *error)
{
    Las *files = NEW(Las, paths.count);
    Union all = {0};
    Writing writing = {.output = output,
                       .total_bytes = source_total_size(paths.items, paths.count)};
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        ok = las_open(&files[i], paths.items[i], settings->log, settings->context, error) &&
             unite_curves(&all, &files[i], error);
        if (files[i].lines.source.regular && strcmp(paths.items[i], "-") != 0)
            las_close(&files[i]);
    }
    buffer_put_cell(&writing.text, text_of("WELL"));
    for (size_t place = 0; place < all.count; place++)
        buffer_put_cell(&writing.text, text_of(all.curves[place].name));
    buffer_end_row(&writing.text);
    for (size_t i = 0; i < paths.count; i++) {
        ok = ok &&
             (files[i].log ||
              las_open(&files[i], paths.items[i], settings->log, settings->context, error)) &&
             put_rows(&writing, &files[i], &all, error);
        las_close(&files[i]);
    }
    ok = ok && output_write(output, buffer_text(&writing.text), error);
    for (size_t place = 0; place < all.count; place++) {
        free(all.curves[place].name);
        free(all.curves[place].unit);
    }
    free(all.curves);
    names_free(&all.names);
    buffer_free(&writing.text);
    free(files);
    return ok;
}

typedef struct {
    double count, top, bottom;
} Coverage;

static bool put_curves(Buffer *out, Las *las, Error *error)
{
    Coverage *coverage = NEW(Coverage, las->log->count);
    for (size_t i = 0; i < las->log->count; i++)
        coverage[i] = (Coverage){0, NAN, NAN};
    while (las_next(las, error)) {
        for (size_t i = 0; i < las->log->count; i++) {
            double number;
            if (!las_number(las, las->values[i], &number) || !isnan(number))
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
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        Las las;
        ok = las_open(&las, paths.items[i], settings->log, settings->context, error) &&
             put_curves(&text, &las, error);
        las_close(&las);
    }
    ok = ok && output_write(output, buffer_text(&text), error);
    buffer_free(&text);
    return ok;
}
