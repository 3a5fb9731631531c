// Terms that give numbers. Those that give labels are in lookups.c.
#include "translate.h"

#include <math.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "number/date.h"
#include "number/number.h"
#include "term/categories.h"

static Expression refuse(Translator *translator, Text what, const char *reason)
{
    if (translator->fault.status == STATUS_DONE)
        error_set(&translator->fault, STATUS_FAILED, "%s cannot be exported to %s: %s", SHOWN(what),
                  translator->steps.language->title, reason);
    return steps_constant(&translator->steps, NAN);
}

Expression translator_refuse(Translator *translator, const Term *term, const char *reason)
{
    char *title = term_title(term);
    Expression missing = refuse(translator, text_of(title), reason);
    free(title);
    return missing;
}

void translator_check_text(Translator *translator, Text text)
{
    for (Text rest = text; rest.length;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)rest.bytes,
                                                   (utf8proc_ssize_t)rest.length, &character);
        if (length <= 0 || (character < ' ' && character != '\t' && character != '\n')) {
            refuse(translator, text,
                   "it has a control character, or is not UTF-8\nMend the table, and fit again.");
            return;
        }
        rest = text_after(rest, (size_t)length);
    }
}

Expression translate_string(Translator *translator, Text text)
{
    translator_check_text(translator, text);
    Buffer quoted = {0};
    translator->steps.language->put_string(&quoted, text);
    return steps_add(&translator->steps, &quoted, NULL, 0);
}

// The caller frees it.
static char *header_of(const Translator *translator, Text name)
{
    Text header = recipe_column_header(translator->recipe, name);
    if (header.length)
        return text_copy(header);
    return name_with_unit(name, recipe_column_unit(translator->recipe, name));
}

// Steps need the exact number, and gaps must be told from what cannot be read.
void translator_survey(Translator *translator, const Term *term, bool needs_care)
{
    if (term->kind == TERM_COLUMN) {
        size_t known = translator->columns.count;
        if (names_add(&translator->columns, term->text) < known)
            names_add(&translator->repeated_columns, term->text);
        if (needs_care || recipe_has(translator->recipe, RECIPE_TRUTH, term->text))
            names_add(&translator->careful_columns, term->text);
    }
    bool has_steps = term_is_condition(term) ||
                     (term->kind == TERM_CALL && text_is_any_of(text_of(term->function->name),
                                                                "floor|cut|if|coalesce|missing"));
    bool is_computed_label = term_is_plain_category(term) && term->arguments[0]->count;
    for (size_t i = 0; i < term->count; i++)
        translator_survey(translator, term->arguments[i],
                          needs_care || has_steps || is_computed_label);
}

Expression translate_column(Translator *translator, Text name, Reading reading)
{
    Steps *steps = &translator->steps;
    Text unit = recipe_column_unit(translator->recipe, name);
    char *whole_name = name_with_unit(name, unit);
    const MissingMarks *marks = marks_of_column(
        &translator->marks, &(Column){.name = name, .whole_name = text_of(whole_name)});
    char *header = header_of(translator, name);
    RawColumn source = {name, unit, text_of(header),
                        recipe_has(translator->recipe, RECIPE_PERCENT, name), marks};
    source.needs_care =
        reading == AS_LABEL ||
        (reading == AS_NUMBER &&
         (marks->special || names_find(&translator->careful_columns, name) != NOT_FOUND));
    names_add(&steps->columns, source.header);
    if (unit.length)
        names_add(&translator->columns_with_units, text_of(whole_name));
    translator_check_text(translator, source.header);
    for (size_t i = 0; i < marks->word_count; i++)
        translator_check_text(translator, marks->words[i]);
    Buffer text = {0};
    Expression cell = 0;
    if (steps->language->put_text_column && (source.needs_care || reading != AS_NUMBER)) {
        Buffer cast = {0};
        steps->language->put_text_column(&cast, source.header);
        cell = steps_add(steps, &cast, NULL, 0);
        cell = source.needs_care ? steps_name(steps, cell) : cell;
        source.text = steps_text(steps, cell);
    }
    if (reading == AS_NUMBER)
        steps->language->put_number_column(&text, steps, &source);
    else
        steps->language->put_label_column(&text, steps, &source);
    free(header);
    free(whole_name);
    Expression value = steps_add(steps, &text, &cell, source.text ? 1 : 0);
    bool is_read_once = !source.needs_care && !translator->repeats_terms &&
                        names_find(&translator->repeated_columns, name) == NOT_FOUND;
    return is_read_once ? value : steps_share(steps, value);
}

// Guards

// To these languages a cell that they cannot read, such as $1,200, is missing. Where gaps are
// filled in, it would pass for one.
static void guard_reading(Translator *translator, const Term *column, Expression value)
{
    size_t known = translator->guarded_columns.count;
    if (!translator->gap_depth || names_add(&translator->guarded_columns, column->text) < known)
        return;
    Steps *steps = &translator->steps;
    Expression tests[2];
    tests[0] = translate_missing(translator, column);
    tests[1] = steps_call_named(steps, "missing", &value, 1);
    Expression branch[] = {steps_fill(steps, "$1>=$2", tests, 2), steps_constant(steps, 0)};
    Expression guard = steps_choose(steps, branch, 2);
    APPEND(translator->guards, translator->guard_count, guard);
}

void translate_absence_guards(Translator *translator)
{
    Steps *steps = &translator->steps;
    if (!steps->language->absence_guard)
        return;
    for (size_t i = 0; i < translator->open_columns.count; i++) {
        Text name = names_text(&translator->open_columns, i);
        if (names_find(&translator->self_named_columns, name) != NOT_FOUND ||
            names_find(&translator->guarded_columns, name) != NOT_FOUND)
            continue;
        char *header = header_of(translator, name);
        Expression sides[2];
        sides[0] = translate_column(translator, name, AS_LABEL);
        sides[1] = translate_string(translator, text_of(header));
        Expression guard = steps_fill(steps, steps->language->absence_guard, sides, 2);
        APPEND(translator->guards, translator->guard_count, guard);
        free(header);
    }
    names_free(&translator->open_columns);
    translator->open_columns = (Names){0};
}

void translator_free(Translator *translator)
{
    names_free(&translator->columns_with_units);
    names_free(&translator->date_columns);
    names_free(&translator->columns);
    names_free(&translator->repeated_columns);
    names_free(&translator->careful_columns);
    names_free(&translator->guarded_columns);
    names_free(&translator->open_columns);
    names_free(&translator->self_named_columns);
    free(translator->guards);
    mark_rules_free(&translator->marks);
    steps_free(&translator->steps);
}

// Splines

// By Horner's rule, in the distance from the piece's start.
static Expression piece_of_spline(Steps *steps, const Spline *spline, Expression x,
                                  const double *weights, size_t piece)
{
    double start = spline->starts[piece], unit = spline->per_unit[piece];
    double powers[4] = {weights[0] * start, weights[0], 0, 0};
    for (size_t column = 1; column < spline_columns(spline); column++) {
        const Cubic *cubic = &spline->cubics[(column - 1) * (spline->knot_count + 1) + piece];
        powers[0] += weights[column] * cubic->constant;
        powers[1] += weights[column] * cubic->linear * unit;
        powers[2] += weights[column] * cubic->square * unit * unit;
        powers[3] += weights[column] * cubic->cube * unit * unit * unit;
    }
    Expression parts[6] = {x, steps_constant(steps, start)};
    for (size_t i = 0; i < 4; i++)
        parts[2 + i] = steps_constant(steps, powers[i]);
    bool is_straight = powers[2] == 0 && powers[3] == 0;
    return steps_fill(steps,
                      is_straight ? "$3+($1-$2)*$4" : "$3+($1-$2)*($4+($1-$2)*($5+($1-$2)*$6))",
                      parts, COUNT_OF(parts));
}

Expression translate_spline(Translator *translator, const Spline *spline, Expression x,
                            const double *weights)
{
    Steps *steps = &translator->steps;
    size_t knots = spline->knot_count;
    Expression *branches = NEW(Expression, 2 * (knots + 1));
    x = steps_share(steps, x);
    for (size_t piece = 0; piece <= knots; piece++) {
        Expression sides[] = {x, steps_constant(steps, spline->knots[smaller(piece, knots - 1)])};
        branches[2 * piece] = steps_fill(steps, piece < knots ? "$1<$2" : "$1>=$2", sides, 2);
        branches[2 * piece + 1] = piece_of_spline(steps, spline, x, weights, piece);
    }
    Expression curve = steps_choose(steps, branches, 2 * (knots + 1));
    free(branches);
    return curve;
}

static Expression translate_basis(Translator *translator, const Term *call)
{
    Spline spline;
    spline_of_term(&spline, call);
    double column;
    term_is_constant(call->arguments[1], &column);
    Expression x = translate_number(translator, call->arguments[0]);
    double weights[MOST_SPLINE_DEGREES] = {0};
    weights[(size_t)column - 1] = 1;
    Expression value = column == 1 ? x : translate_spline(translator, &spline, x, weights);
    spline_free(&spline);
    return value;
}

// Dates

// In minutes; or NaN.
static double zone_in_training(const Recipe *recipe, Text name)
{
    const Strings *zones = &recipe->steps[RECIPE_ZONE];
    double zone = NAN;
    size_t count = 0;
    for (size_t i = 0; i < zones->count; i++) {
        Text column = text_of(zones->items[i]), minutes = text_cut(&column, '=');
        if (text_equal(column, name) && number_read(minutes, '.', &zone))
            count++;
    }
    return count == 1 ? zone : NAN;
}

static Expression read_date(Translator *translator, const Term *column, const char *template)
{
    Steps *steps = &translator->steps;
    const DateSyntax *syntax = &steps->language->dates;
    names_add(&translator->date_columns, column->text);
    Expression date =
        translate_column(translator, column->text, syntax->is_text ? AS_LABEL : AS_NUMBER);
    if (syntax->check)
        date = steps_name(steps, steps_fill(steps, syntax->check, &date, 1));
    if (syntax->as_written && template != syntax->days)
        date = syntax->as_written(steps, date, zone_in_training(translator->recipe, column->text));
    Expression value = steps_name(steps, steps_fill(steps, template, &date, 1));
    guard_reading(translator, column, value);
    return value;
}

static Expression translate_date_part(Translator *translator, const Term *call)
{
    const DateSyntax *syntax = &translator->steps.language->dates;
    const char *const templates[][2] = {
        {"year", syntax->year},       {"month", syntax->month},     {"day", syntax->day},
        {"weekday", syntax->weekday}, {"yearday", syntax->yearday}, {"hour", syntax->hour},
    };
    const Term *date = call->arguments[0];
    for (size_t i = 0; i < COUNT_OF(templates); i++)
        if (date->kind == TERM_COLUMN && term_calls(call, templates[i][0]))
            return read_date(translator, date, templates[i][1]);
    return translator_refuse(
        translator, call, "its date is computed\nMake that a column of the table, and fit again.");
}

// Bare or in quotes.
static bool is_written_date(const Term *term, double *days)
{
    IsoDate date;
    if ((term->kind != TERM_DATE && term->kind != TERM_LITERAL) ||
        !date_read_iso(term->text, &date))
        return false;
    *days = date.days;
    return true;
}

static bool uses_days(const Translator *translator, const Term *term)
{
    for (size_t i = 0; i < term->count; i++)
        if (uses_days(translator, term->arguments[i]))
            return true;
    return term->kind == TERM_COLUMN && recipe_has(translator->recipe, RECIPE_DAYS, term->text);
}

// Numbers

static bool is_test_of_label(const Translator *translator, const Term *term)
{
    if (term->kind != TERM_IS && term->kind != TERM_IS_NOT)
        return false;
    const Term *right = term->arguments[1];
    double days;
    if (is_written_date(right, &days))
        return !uses_days(translator, term->arguments[0]);
    return right->kind == TERM_LITERAL || right->kind == TERM_NUMBER;
}

Expression translate_number(Translator *translator, const Term *term)
{
    Steps *steps = &translator->steps;
    double constant;
    if (term_is_constant(term, &constant) || is_written_date(term, &constant))
        return steps_constant(steps, constant);
    if (term->kind == TERM_COLUMN && uses_days(translator, term))
        return read_date(translator, term, steps->language->dates.days);
    if (term->kind == TERM_COLUMN) {
        Expression value = translate_column(translator, term->text, AS_NUMBER);
        guard_reading(translator, term, value);
        return value;
    }
    if (term->function && term->function->takes_date)
        return translate_date_part(translator, term);
    if (term->function && term->function->window)
        return translator_refuse(
            translator, term,
            "it looks at other rows\nMake it a column of the table, and fit that.");
    if (term_calls(term, "basis"))
        return translate_basis(translator, term);
    if (term_calls(term, "missing"))
        return translate_missing(translator, term->arguments[0]);
    if (is_test_of_label(translator, term))
        return translate_label_test(translator, term);
    if (!term->function || !steps_template(steps, term->function))
        return translator_refuse(translator, term, "that language has nothing like it");

    Expression *arguments = NEW(Expression, term->count);
    size_t gap_depth = translator->gap_depth;
    if (term_calls(term, "coalesce"))
        translator->gap_depth++;
    for (size_t i = 0; i < term->count; i++)
        arguments[i] = translate_number(translator, term->arguments[i]);
    translator->gap_depth = gap_depth;
    bool is_whole_power = term->kind == TERM_POWER &&
                          term_is_constant(term->arguments[1], &constant) && constant > 0 &&
                          constant == floor(constant);
    Expression call =
        is_whole_power && steps->language->whole_power
            ? steps_fill(steps, steps->language->whole_power,
                         (Expression[]){steps_share(steps, arguments[0]), arguments[1]}, 2)
            : steps_call(steps, term->function, arguments, term->count);
    free(arguments);
    return call;
}
