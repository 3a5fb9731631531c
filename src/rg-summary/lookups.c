// No label is ever computed. A question about one is passed down to the columns that it comes from,
// so the only operation on text is to look it up.
#include <math.h>

#include "base/memory.h"
#include "number/number.h"
#include "term/categories.h"
#include "term/label_kernels.h"
#include "translate.h"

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
    parts[0] = parts[1] = translate_column(translator, name, is_open ? AS_LABEL : AS_LEVEL);
    bool has_numbers = false;
    for (size_t i = 0; i < labels.count; i++) {
        translator_check_text(translator, names_text(&labels, i));
        has_numbers = has_numbers || level_kind(levels, i, &unused) == LEVEL_NUMBER;
    }
    bool needs_number = has_numbers && !steps->language->labels_as_numbers;
    if (needs_number)
        parts[1] = translate_column(translator, name, AS_NUMBER);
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

Expression translate_missing(Translator *translator, const Term *term)
{
    if (term->kind == TERM_COLUMN) {
        Expression label = translate_column(translator, term->text, AS_LABEL);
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
        choice[0] = translate_missing(translator, call->arguments[i]);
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
            translator_refuse(translator, factor,
                              "its product has too many combinations of levels");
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

Expression translate_label_test(Translator *translator, const Term *test)
{
    char *label = term_label(test->arguments[1]);
    Names labels = {0};
    names_add(&labels, text_of(label));
    if (strcmp(label, "0") == 0 || strcmp(label, "1") == 0)
        names_add(&labels, text_of(label[0] == '1' ? "true" : "false"));
    double if_same = test->kind == TERM_IS ? 1 : 0;
    double *values = NEW(double, labels.count);
    for (size_t i = 0; i < labels.count; i++)
        values[i] = if_same;
    LevelValues levels = {&labels, values, 1 - if_same};
    Expression result = translate_lookup(translator, test->arguments[0], levels);
    names_free(&labels);
    free(values);
    free(label);
    return result;
}
