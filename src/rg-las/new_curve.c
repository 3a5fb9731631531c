#include "new_curve.h"

#include <ctype.h>

#include "base/memory.h"
#include "header/vocabulary.h"

// What would end a part of a header line early, or start a comment or a section.
static const char not_in_names[] = " .:{}|#~,\"", not_in_units[] = " :{}|",
                  not_in_descriptions[] = ":{}|";

static bool is_fit(char c, const char *forbidden)
{
    return !iscntrl((unsigned char)c) && !strchr(forbidden, c);
}

static bool is_fit_for_header(Text text, const char *forbidden)
{
    for (size_t i = 0; i < text.length; i++)
        if (!is_fit(text.bytes[i], forbidden))
            return false;
    return true;
}

// The caller frees it.
static char *made_fit(Text text, const char *forbidden, char substitute)
{
    char *fit = text_copy(text);
    for (size_t i = 0; i < text.length; i++)
        if (!is_fit(fit[i], forbidden))
            fit[i] = substitute;
    return fit;
}

// "deg C" becomes deg_C, which is the same unit. So is 0.1in for .1in, whose dot some readers would
// take for the end of the name. The caller frees it.
static char *unit_made_fit(const char *unit)
{
    char *whole = string_printf("%s%s", unit[0] == '.' && is_digit(unit[1]) ? "0" : "", unit);
    char *fit = made_fit(text_of(whole), not_in_units, '_');
    free(whole);
    return fit;
}

static bool fail_on_text(const NewCurve *curve, Error *error)
{
    return fail(
        error,
        "%s is not numbers, which a curve must be\n"
        "Give a --curve for each one that you want, and code labels as in --curve 'F=({pred(F)}=sand)+2*({pred(F)}=shale)'.",
        SHOWN_STRING(curve->source));
}

// Frees the term.
static bool bind(NewCurve *curve, Term *term, Program *program, Error *error)
{
    bool ok = program_is_text(program, term)
                  ? fail_on_text(curve, error)
                  : program_add_numbers(program, term, &curve->operand, error);
    term_free(term);
    size_t column = curve->operand.column;
    if (ok && column != NOT_FOUND && program->table->columns[column].type == COLUMN_DATE)
        return fail_on_text(curve, error);
    return ok;
}

bool new_curve_of_option(NewCurve *curve, const char *option, Program *program, Error *error)
{
    Text source = text_of(option), unit = text_cut(&source, '=');
    bool has_unit = text_has_any(unit, ".");
    Text name = text_cut(&unit, '.');
    *curve = (NewCurve){.name = text_copy(name),
                        .unit = has_unit ? text_copy(unit) : NULL,
                        .source = text_copy(source)};
    if (!name.length || !source.length)
        return fail_usage(error, "--curve takes NAME[.UNIT]=COLUMN, not \"%s\"",
                          SHOWN_STRING(option));
    if (!is_fit_for_header(name, not_in_names) || text_has_any(name, "[]") ||
        !is_fit_for_header(unit, not_in_units) || text_starts(unit, "."))
        return fail_usage(
            error,
            "--curve \"%s\": LAS allows no blank, colon, brace or bar in a name or a unit\n"
            "Use letters, digits and underscores, and a unit such as us/ft.",
            SHOWN_STRING(option));
    Term *term = program_parse(program, source, error);
    return term && bind(curve, term, program, error);
}

bool new_curve_of_column(NewCurve *curve, size_t column, Program *program, Error *error)
{
    Text name = program->table->columns[column].name;
    *curve = (NewCurve){.name = made_fit(name, not_in_names, '_'), .source = text_copy(name)};
    return bind(curve, term_column(name), program, error);
}

void new_curve_free(NewCurve *curve)
{
    free(curve->name);
    free(curve->unit);
    free(curve->source);
}

const char *new_curve_source_unit(const NewCurve *curve, const Table *table)
{
    size_t column = curve->operand.column;
    return column == NOT_FOUND ? NULL : table->columns[column].unit;
}

bool new_curve_settle_unit(NewCurve *curve, const char *from, const char *usual, const char *file,
                           const Table *table, Error *error)
{
    if (!curve->unit)
        curve->unit = unit_made_fit(usual ? usual : "");
    if (!from)
        return true;
    char *fit_from = unit_made_fit(from);
    bool ok = units_reconcile(text_of(curve->source), text_of(fit_from), text_of(curve->unit), file,
                              table->context, &curve->conversion, error);
    free(fit_from);
    if (!ok)
        error_prefix(error, "%s: ", table->name);
    Tag tag = header_tag(text_of(curve->source), NULL);
    if (tag == TAG_RESIDUAL || tag == TAG_EFFECT) // differences
        curve->conversion.offset = 0;
    return ok;
}

void new_curve_put_definition(Buffer *out, const NewCurve *curve)
{
    char *description = made_fit(text_of(curve->source), not_in_descriptions, ' ');
    buffer_printf(out, " %-8s .%-12s : %s", curve->name, curve->unit, description);
    free(description);
}

void put_padding(Buffer *out, size_t length, size_t width)
{
    if (length >= width)
        return;
    memset(buffer_reserve(out, width - length), ' ', width - length);
    out->length += width - length;
}
