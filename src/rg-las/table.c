// LAS files as one table: the union of their curves, each in the first unit that a file gives it.
#include "base/memory.h"
#include "base/short_list.h"
#include "cli/progress.h"
#include "convert.h"
#include "csv/limits.h"
#include "csv/write.h"
#include "digits.h"
#include "number/number.h"
#include "unit/mnemonics.h"
#include "unit/unit_guess.h"

typedef struct {
    char *name, *unit; // the unit is NULL until a file states one
    const char *file;  // that gave the unit
    bool is_converted; // in some file
    Extent range;      // of the values so far that have had a unit
} UnionCurve;

typedef struct {
    Names names; // in upper case
    UnionCurve *curves;
    size_t count;
    bool *aliases_met;
    size_t other_depth; // the first index that is a depth, but not the first file's; or 0
} Union;

static bool unite_unit(UnionCurve *known, const Curve *curve, const Las *las, Error *error)
{
    if (!*curve->unit)
        return true;
    if (!known->unit) {
        known->unit = text_copy(text_of(curve->unit));
        known->file = las->name;
    }
    Conversion conversion;
    if (!units_reconcile(text_of(curve->name), text_of(curve->unit), text_of(known->unit),
                         known->file, las->context, &conversion, error)) {
        error_prefix(error, "%s: ", las->name);
        return false;
    }
    if (conversion.changes)
        known->is_converted = true;
    return true;
}

static bool unite_curves(Union *all, const Las *las, Error *error)
{
    for (size_t i = 0; i < las->log->count; i++) {
        const Curve *curve = &las->log->curves[i];
        size_t place = names_add_upper(&all->names, text_of(curve->name));
        if (place == all->count)
            APPEND(all->curves, all->count,
                   (UnionCurve){text_copy(text_of(curve->name)), .range = EMPTY_EXTENT});
        if (i == 0 && !all->other_depth && mnemonic_is_depth(text_of(curve->name)))
            all->other_depth = place;
        if (!unite_unit(&all->curves[place], curve, las, error))
            return false;
    }
    return all->count < MOST_COLUMNS ||
           fail(error,
                "%s: the files have more curves than the limit of " MOST_COLUMNS_TEXT " columns",
                las->name);
}

static void note_on_union(const Union *all, const LasSettings *settings)
{
    for (size_t i = 0; i < settings->aliases.count; i++)
        if (!all->aliases_met[i])
            context_note(settings->context, "no file has a curve of --alias %s",
                         SHOWN_STRING(settings->aliases.items[i]));
    if (all->other_depth && mnemonic_is_depth(text_of(all->curves[0].name))) {
        const char *first = all->curves[0].name, *other = all->curves[all->other_depth].name;
        context_note(
            settings->context,
            "the depth is %s in one file and %s in another; to make one column of them, say --alias %s=%s",
            first, other, first, other);
    }
    ShortList list = {0};
    for (const UnionCurve *curve = all->curves; curve < all->curves + all->count; curve++) {
        if (!curve->is_converted)
            continue;
        char *item = string_printf("%s to %s", curve->name, curve->unit);
        short_list_add(&list, text_of(item));
        free(item);
    }
    if (list.count)
        context_note(settings->context, "converted %s", short_list_finish(&list));
    short_list_free(&list);
}

static void union_free(Union *all)
{
    for (size_t place = 0; place < all->count; place++) {
        free(all->curves[place].name);
        free(all->curves[place].unit);
    }
    free(all->curves);
    free(all->aliases_met);
    names_free(&all->names);
}

static void put_names(Buffer *out, const Union *all, bool bare)
{
    buffer_put_cell(out, text_of("WELL"));
    for (const UnionCurve *curve = all->curves; curve < all->curves + all->count; curve++) {
        Text unit = text_of(curve->unit && !bare ? curve->unit : "");
        bool fits = !text_has_any(unit, "[]") && !is_array_index(unit);
        buffer_put_name_cell(out, text_of(curve->name), fits ? unit : text_of(""));
    }
    buffer_end_row(out);
}

// Where one file has a column of the table.
typedef struct {
    size_t curve; // or NOT_FOUND
    Conversion conversion;
    UnitGuess *guess; // if it lacks the unit that an earlier file has; else NULL
    Extent range;
} CurveSource;

static CurveSource source_of(const UnionCurve *column, const Las *las)
{
    CurveSource source = {las_curve_named(las, text_of(column->name)), .range = EMPTY_EXTENT};
    if (source.curve == NOT_FOUND || !column->unit)
        return source;
    const char *unit = las->log->curves[source.curve].unit;
    unit_conversion(text_of(unit), text_of(column->unit), &source.conversion);
    if (!*unit) {
        source.guess = NEW(UnitGuess, 1);
        unit_guess_start(source.guess, text_of(column->name), column->unit, column->range,
                         column->file, las->context);
    }
    return source;
}

// At the end of a file. It frees the sources.
static bool judge_units(CurveSource *sources, Union *all, const Las *las, Error *error)
{
    bool ok = true;
    for (size_t place = 0; place < all->count; place++) {
        const CurveSource *source = &sources[place];
        if (source->guess) {
            ok = ok && unit_guess_judge(source->guess, error);
        } else if (!extent_is_empty(source->range)) {
            extent_include(&all->curves[place].range,
                           unit_convert(source->conversion, source->range.least));
            extent_include(&all->curves[place].range,
                           unit_convert(source->conversion, source->range.most));
        }
        free(source->guess);
    }
    free(sources);
    if (!ok)
        error_prefix(error, "%s: ", las->name);
    return ok;
}

static ValueKind put_value(Buffer *out, const Las *las, CurveSource *source)
{
    enum { CONVERTED_DIGITS = 12 }; // more than any log has, and short of the conversion's rounding
    Text value = las->values[source->curve];
    double number;
    ValueKind kind = las_value(las, source->curve, &number);
    if (kind == VALUE_NUMBER && source->guess)
        unit_guess_add(source->guess, number);
    else if (kind == VALUE_NUMBER)
        extent_include(&source->range, number);
    if (kind == VALUE_TEXT)
        buffer_put_field(out, value);
    else if (kind == VALUE_NUMBER && source->conversion.changes)
        buffer_put_number(
            out, round_to_digits(unit_convert(source->conversion, number), 0, CONVERTED_DIGITS));
    else if (kind == VALUE_NUMBER)
        buffer_commit(out, las_put_number(buffer_reserve(out, value.length), value));
    return kind;
}

static void note_text(const Las *las, size_t curve)
{
    context_note(
        first_file_note(las->notes, "passed on text among numbers"),
        "%s:%zu: %s is \"%s\", which is passed on as text; if it marks a missing value, give it to the next tool as --na",
        las->name, las->lines.number, SHOWN_STRING(las->log->curves[curve].name),
        SHOWN(las->values[curve]));
}

typedef struct {
    Output *output;
    Buffer text;
    size_t bytes, total_bytes, rows;
    FileNotes notes;
} Writing;

static bool put_rows(Writing *writing, Las *las, Union *all, Error *error)
{
    enum { ROWS_BETWEEN_PROGRESS = 4096 };
    CurveSource *sources = NEW(CurveSource, all->count);
    for (size_t place = 0; place < all->count; place++)
        sources[place] = source_of(&all->curves[place], las);
    las->notes = &writing->notes;
    Buffer well = {0};
    buffer_put_field(&well, text_of(las->well));
    bool ok = true, text_met = las->version >= 3; // where text is ordinary
    while (ok && las_next(las, error)) {
        buffer_put(&writing->text, buffer_text(&well));
        for (CurveSource *source = sources; source < sources + all->count; source++) {
            buffer_put_char(&writing->text, ',');
            if (source->curve == NOT_FOUND)
                continue;
            // An index that is text is a time.
            if (put_value(&writing->text, las, source) == VALUE_TEXT && !text_met &&
                source->curve) {
                text_met = true;
                note_text(las, source->curve);
            }
        }
        buffer_put_char(&writing->text, '\n');
        ok = output_write_when_full(writing->output, &writing->text, error);
        writing->rows++;
        if (writing->rows % ROWS_BETWEEN_PROGRESS == 0)
            progress_reading(writing->bytes + las->lines.source.consumed, writing->total_bytes,
                             writing->rows);
    }
    writing->bytes += las->lines.source.consumed;
    buffer_free(&well);
    ok = ok && !las->failed && las_finish(las, NULL, error);
    return judge_units(sources, all, las, ok ? error : &(Error){0}) && ok;
}

// Every header is read first. A file is then opened again, so any number of them can be named;
// a pipe cannot be, and stays open.
bool write_table(Strings paths, const LasSettings *settings, Output *output, Error *error)
{
    Las *files = NEW(Las, paths.count);
    Union all = {.aliases_met = NEW(bool, settings->aliases.count)};
    Writing writing = {.output = output,
                       .notes = {settings->context},
                       .total_bytes = source_total_size(paths.items, paths.count)};
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        ok = las_open_aliased(&files[i], paths.items[i], settings, all.aliases_met, error) &&
             unite_curves(&all, &files[i], error);
        if (files[i].lines.source.regular && strcmp(paths.items[i], "-") != 0)
            las_close(&files[i]);
    }
    if (ok)
        note_on_union(&all, settings);
    put_names(&writing.text, &all, settings->bare);
    for (size_t i = 0; i < paths.count; i++) {
        if (ok && !files[i].log)
            ok = las_open_aliased(&files[i], paths.items[i], settings, all.aliases_met, error);
        ok = ok && put_rows(&writing, &files[i], &all, error);
        las_close(&files[i]);
    }
    if (ok)
        file_notes_finish(&writing.notes);
    ok = ok && output_write(output, buffer_text(&writing.text), error);
    union_free(&all);
    buffer_free(&writing.text);
    free(files);
    return ok;
}
