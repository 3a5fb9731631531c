// No label is ever computed. A question about one is passed down to the columns that it comes from,
// so the only operation on text is to look it up.
#include "translate.h"

#include <math.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "number/date.h"
#include "number/number.h"
#include "term/categories.h"
#include "term/label_kernels.h"

static Expression refuse(Translator *translator, Text what, const char *reason)
{
    if (translator->fault.status == STATUS_DONE)
        error_set(&translator->fault, STATUS_FAILED, "%s cannot be exported to %s: %s", SHOWN(what),
                  translator->steps.language->title, reason);
    return steps_constant(&translator->steps, NAN);
}

static Expression refuse_term(Translator *translator, const Term *term, const char *reason)
{
    char *title = term_title(term);
    Expression missing = refuse(translator, text_of(title), reason);
    free(title);
    return missing;
}

static void check_text(Translator *translator, Text text)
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
    check_text(translator, text);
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

typedef enum {
    AS_NUMBER,
    AS_LABEL,
    AS_LEVEL, // to be looked up among levels, which no missing mark is
} Reading;

static Expression read_column(Translator *translator, Text name, Reading reading)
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
    check_text(translator, source.header);
    for (size_t i = 0; i < marks->word_count; i++)
        check_text(translator, marks->words[i]);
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

// Labels

static double value_of_label(LevelValues levels, Text label)
{
    size_t place = levels_find_in_model(levels.labels, label);
    return place == NOT_FOUND ? levels.otherwise : levels.values[place];
}

static Expression look_up_number(Translator *translator, Expression number, LevelValues levels)
{
    Steps *steps = &translator->steps;
    number = steps_share(steps, number);
    Buffer text = {0};
    steps->language->put_lookup(&text, steps, NULL, steps_text(steps, number), levels);
    return steps_add(steps, &text, &number, 1);
}

// True and false are put in lower case, and 1 and 0 stand for them too. The caller frees the
// values.
static double *spell_truths(LevelValues levels, Names *labels)
{
    static const char *const spellings[][2] = {{"false", "0"}, {"true", "1"}};
    double *values = NEW(double, 2 * levels.labels->count);
    for (size_t i = 0; i < levels.labels->count; i++) {
        Text label = names_text(levels.labels, i);
        int truth = label_truth(label);
        values[names_add(labels, truth < 0 ? label : text_of(spellings[truth][0]))] =
            levels.values[i];
        if (truth >= 0 && names_find(levels.labels, text_of(spellings[truth][1])) == NOT_FOUND)
            values[names_add(labels, text_of(spellings[truth][1]))] = levels.values[i];
    }
    return values;
}

static Expression look_up_column(Translator *translator, Text name, LevelValues levels)
{
    Steps *steps = &translator->steps;
    Names labels = {0};
    double *values = spell_truths(levels, &labels), unused;
    levels.labels = &labels;
    levels.values = values;
    levels.are_codes = recipe_has(translator->recipe, RECIPE_CODES, name);
    bool is_open = !isnan(levels.otherwise);
    Expression parts[2];
    parts[0] = parts[1] = read_column(translator, name, is_open ? AS_LABEL : AS_LEVEL);
    bool has_numbers = false;
    for (size_t i = 0; i < labels.count; i++) {
        check_text(translator, names_text(&labels, i));
        has_numbers = has_numbers || level_kind(levels, i, &unused) == LEVEL_NUMBER;
    }
    bool needs_number = has_numbers && !steps->language->labels_as_numbers;
    if (needs_number)
        parts[1] = read_column(translator, name, AS_NUMBER);
    if (is_open)
        names_add(&translator->open_columns, name);
    if (names_find(&labels, name) != NOT_FOUND)
        names_add(&translator->self_named_columns, name);
    Buffer text = {0};
    steps->language->put_lookup(&text, steps, steps_text(steps, parts[0]),
                                needs_number ? steps_text(steps, parts[1]) : NULL, levels);
    names_free(&labels);
    free(values);
    return steps_add(steps, &text, parts, 2);
}

// 1 or 0, whether the term is numbers or labels.
static Expression test_for_missing(Translator *translator, const Term *term)
{
    if (term->kind == TERM_COLUMN) {
        Expression label = read_column(translator, term->text, AS_LABEL);
        names_add(&translator->open_columns, term->text);
        return steps_fill(&translator->steps, translator->steps.language->lacks_label, &label, 1);
    }
    const Names no_labels = {0};
    const double no_values[1] = {0};
    translator->gap_depth++;
    Expression present =
        translate_lookup(translator, term, (LevelValues){&no_labels, no_values, 1});
    translator->gap_depth--;
    return steps_call_named(&translator->steps, "missing", &present, 1);
}

static Expression look_up_lumped(Translator *translator, const Term *lump, LevelValues levels)
{
    Names kept = {0};
    double *values = NEW(double, lump->count);
    for (size_t i = lump->function->literals_from; i < lump->count; i++) {
        char *label = term_label(lump->arguments[i]);
        values[names_add(&kept, text_of(label))] = value_of_label(levels, text_of(label));
        free(label);
    }
    LevelValues of_source = {&kept, values, value_of_label(levels, text_of(OTHER_LABEL)),
                             .refuses_look_alikes = true};
    Expression found = translate_lookup(translator, lump->arguments[0], of_source);
    names_free(&kept);
    free(values);
    return found;
}

// A value that is a limit must stay in its bin, even where reading it has rounded it.
static Expression limit_of_bin(Translator *translator, const Term *source, double limit)
{
    Steps *steps = &translator->steps;
    Expression constant = steps_constant(steps, limit);
    char *rounded = string_printf("%.15g", limit);
    bool is_rounded =
        steps->language->as_read && source->kind == TERM_COLUMN && strtod(rounded, NULL) != limit;
    free(rounded);
    return is_rounded ? steps_fill(steps, steps->language->as_read, &constant, 1) : constant;
}

static Expression look_up_bin(Translator *translator, const Term *cut, LevelValues levels)
{
    Steps *steps = &translator->steps;
    Expression *branches = NEW(Expression, 2 * cut->count);
    Expression sides[2] = {steps_share(steps, translate_number(translator, cut->arguments[0]))};
    Buffer label = {0};
    double low = -INFINITY;
    for (size_t bin = 0; bin < cut->count; bin++) {
        double high = INFINITY;
        if (bin + 1 < cut->count && term_is_constant(cut->arguments[bin + 1], &high))
            sides[1] = limit_of_bin(translator, cut->arguments[0], high);
        label.length = 0;
        put_bin_label(&label, low, high);
        branches[2 * bin] = steps_fill(steps, isfinite(high) ? "$1<=$2" : "$1>$2", sides, 2);
        branches[2 * bin + 1] = steps_constant(steps, value_of_label(levels, buffer_text(&label)));
        low = high;
    }
    Expression found = steps_choose(steps, branches, 2 * cut->count);
    buffer_free(&label);
    free(branches);
    return found;
}

// An unseen label is not a missing one, so the results cannot simply be coalesced.
static Expression look_up_first_present(Translator *translator, const Term *call,
                                        LevelValues levels)
{
    Expression found = translate_lookup(translator, call->arguments[call->count - 1], levels);
    for (size_t i = call->count - 1; i--;) {
        Expression choice[3];
        choice[0] = test_for_missing(translator, call->arguments[i]);
        choice[1] = found;
        choice[2] = translate_lookup(translator, call->arguments[i], levels);
        found = steps_call_named(&translator->steps, "if", choice, 3);
    }
    return found;
}

// Numbers the labels that one factor of a product has, and appends that digit to each level's code.
static Expression append_digit(Translator *translator, Expression code, const Term *factor,
                               Text *levels_left, double *codes, size_t count)
{
    Steps *steps = &translator->steps;
    Names labels = {0};
    Buffer label = {0};
    double *digits = NEW(double, count), *numbers = NEW(double, count);
    for (size_t i = 0; i < count; i++) {
        cut_product_label(&levels_left[i], &label);
        digits[i] = (double)levels_add(&labels, buffer_text(&label));
        numbers[i] = (double)i;
    }
    double base = (double)labels.count;
    for (size_t i = 0; i < count; i++) {
        codes[i] = codes[i] * base + digits[i];
        if (codes[i] >= 1e15) // beyond which a spreadsheet cannot tell whole numbers apart
            refuse_term(translator, factor, "its product has too many combinations of levels");
    }
    Expression digit = translate_lookup(translator, factor, (LevelValues){&labels, numbers, NAN});
    names_free(&labels);
    buffer_free(&label);
    free(digits);
    free(numbers);
    Expression shifted = steps_operate(steps, TERM_MULTIPLY, code, steps_constant(steps, base));
    return steps_operate(steps, TERM_ADD, shifted, digit);
}

static Expression look_up_product(Translator *translator, const Term *product, LevelValues levels)
{
    size_t factor_count, count = levels.labels->count;
    const Term **factors = term_factors(product, &factor_count);
    Text *levels_left = NEW(Text, count);
    double *codes = NEW(double, count), *values = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        levels_left[i] = names_text(levels.labels, i);
    Expression code = steps_constant(&translator->steps, 0);
    for (size_t f = 0; f < factor_count; f++)
        code = append_digit(translator, code, factors[f], levels_left, codes, count);

    Names labels = {0};
    for (size_t i = 0; i < count; i++)
        values[names_add(&labels, text_of(SHOWN_NUMBER(codes[i])))] = levels.values[i];
    Expression found = look_up_number(translator, code, (LevelValues){&labels, values, NAN});
    names_free(&labels);
    free(values);
    free(codes);
    free(levels_left);
    free(factors);
    return found;
}

Expression translate_lookup(Translator *translator, const Term *term, LevelValues levels)
{
    if (term->kind == TERM_COLUMN)
        return look_up_column(translator, term->text, levels);
    if (term->kind == TERM_LITERAL || term->kind == TERM_NUMBER) {
        char *label = term_label(term);
        double value = value_of_label(levels, text_of(label));
        free(label);
        return steps_constant(&translator->steps, value);
    }
    if (term_is_plain_category(term))
        return translate_lookup(translator, term->arguments[0], levels);
    if (term_is_category(term))
        return look_up_product(translator, term, levels);
    if (term_calls(term, "cut"))
        return look_up_bin(translator, term, levels);
    if (term_calls(term, "lump"))
        return look_up_lumped(translator, term, levels);
    if (term_calls(term, "coalesce"))
        return look_up_first_present(translator, term, levels);
    if (!term_calls(term, "if"))
        return look_up_number(translator, translate_number(translator, term), levels);
    Expression choice[3];
    choice[0] = translate_number(translator, term->arguments[0]);
    choice[1] = translate_lookup(translator, term->arguments[1], levels);
    choice[2] = translate_lookup(translator, term->arguments[2], levels);
    return steps_call_named(&translator->steps, "if", choice, 3);
}

static Expression test_label(Translator *translator, const Term *test)
{
    char *label = term_label(test->arguments[1]);
    Names labels = {0};
    names_add(&labels, text_of(label));
    if (strcmp(label, "0") == 0 || strcmp(label, "1") == 0)
        names_add(&labels, text_of(label[0] == '1' ? "true" : "false"));
    double if_same = test->kind == TERM_IS ? 1 : 0;
    LevelValues levels = {&labels, (double[]){if_same, if_same}, 1 - if_same};
    Expression result = translate_lookup(translator, test->arguments[0], levels);
    names_free(&labels);
    free(label);
    return result;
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
    tests[0] = test_for_missing(translator, column);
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
        sides[0] = read_column(translator, name, AS_LABEL);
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

static Expression translate_spline_column(Translator *translator, const Spline *spline,
                                          Expression x, size_t column)
{
    if (column == 0)
        return x;
    double weights[MOST_SPLINE_DEGREES] = {0};
    weights[column] = 1;
    return translate_spline(translator, spline, x, weights);
}

static Expression translate_basis(Translator *translator, const Term *call)
{
    Spline spline;
    spline_of_term(&spline, call);
    double column;
    term_is_constant(call->arguments[1], &column);
    Expression x = translate_number(translator, call->arguments[0]);
    Expression value = translate_spline_column(translator, &spline, x, (size_t)column - 1);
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
    Expression date = read_column(translator, column->text, syntax->is_text ? AS_LABEL : AS_NUMBER);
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
    return refuse_term(translator, call,
                       "its date is computed\nMake that a column of the table, and fit again.");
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
        Expression value = read_column(translator, term->text, AS_NUMBER);
        guard_reading(translator, term, value);
        return value;
    }
    if (term->function && term->function->takes_date)
        return translate_date_part(translator, term);
    if (term->function && term->function->window)
        return refuse_term(translator, term,
                           "it looks at other rows\nMake it a column of the table, and fit that.");
    if (term_calls(term, "basis"))
        return translate_basis(translator, term);
    if (term_calls(term, "missing"))
        return test_for_missing(translator, term->arguments[0]);
    if (is_test_of_label(translator, term))
        return test_label(translator, term);
    if (!term->function || !steps_template(steps, term->function))
        return refuse_term(translator, term, "that language has nothing like it");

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
