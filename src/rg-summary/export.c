#include "export.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "model/design_units.h"
#include "raw_terms.h"
#include "term/categories.h"
#include "translate.h"

typedef struct {
    const Model *model;
    Translator translator;
    Term **terms; // each of the design's, in the raw columns; NULL where it is not needed
} Export;

// The expressions that are to be added.
typedef struct {
    Expression *items;
    size_t count;
} Summands;

static Expression sum_and_free(Steps *steps, Summands *sum)
{
    Expression total = steps_sum(steps, sum->items, sum->count);
    free(sum->items);
    return total;
}

// Of a number, or of one of a spline's columns.
static Expression column_value(Export *export, const Term *number, size_t part)
{
    Translator *translator = &export->translator;
    if (!term_calls(number, "spline"))
        return translate_number(translator, number);
    Term *basis = spline_column_term(number, part);
    Expression value = translate_number(translator, basis);
    term_free(basis);
    return value;
}

static Expression level_value(Export *export, const DesignColumn *column, const Term *category,
                              size_t part, const double *b)
{
    const Design *design = export->model->design;
    const Factor *factor = design_factor(design, column) + part;
    double *values = NEW(double, factor->levels);
    for (size_t level = 0; level < factor->levels; level++)
        values[level] = b[factor->column[level]];
    LevelValues levels = {design_levels(design, column), values, NAN};
    Expression value = translate_lookup(&export->translator, category, levels);
    free(values);
    return value;
}

// One of the products in x . b.
static Expression product_of(Export *export, size_t place, size_t part, const double *b)
{
    Steps *steps = &export->translator.steps;
    const DesignColumn *column = &export->model->design->columns[place];
    const Term *term = export->terms[place];
    if (column->kind == DESIGN_CATEGORY)
        return level_value(export, column, term, part, b);
    if (column->kind == DESIGN_NUMBER)
        return steps_multiple(steps, b[column->slot + part], column_value(export, term, part));
    Expression factors[2];
    factors[0] = level_value(export, column, term->arguments[0], part, b);
    factors[1] = column_value(export, term->arguments[1], part);
    return steps_fill(steps, "$1*$2", factors, 2);
}

// A coefficient of 0 stays, since rg-predict needs its column too. With `whole_splines`, a
// spline's columns are gathered into one curve.
static Summands products_of(Export *export, const double *b, bool whole_splines)
{
    Translator *translator = &export->translator;
    const Design *design = export->model->design;
    Summands sum = {0};
    APPEND(sum.items, sum.count, steps_multiple(&translator->steps, b[BIAS_COLUMN], NOT_FOUND));
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (column->spline.knot_count && whole_splines) {
            Expression x = translate_number(translator, export->terms[i]->arguments[0]);
            APPEND(sum.items, sum.count,
                   translate_spline(translator, &column->spline, x, b + column->slot));
        } else if (column->kind == DESIGN_NUMBER || is_factor(column)) {
            for (size_t part = 0; part < column->width; part++)
                APPEND(sum.items, sum.count, product_of(export, i, part, b));
        }
    }
    return sum;
}

// 0 in a row that the model determines, and else missing: see alias_test_blank.
static Expression alias_guard(Export *export)
{
    Steps *steps = &export->translator.steps;
    const AliasTest *test = &export->model->fit.aliases;
    Summands products = products_of(export, test->direction, false), sizes = {0};
    for (size_t i = 0; i < products.count; i++)
        APPEND(sizes.items, sizes.count,
               steps_fill(steps, steps_template(steps, function_named(text_of("abs"))),
                          &products.items[i], 1));
    Expression breach = sum_and_free(steps, &products);
    Expression parts[4];
    parts[0] = steps_call_named(steps, "abs", &breach, 1);
    parts[1] = steps_constant(steps, test->tolerance);
    parts[2] = steps_constant(steps, ALIAS_BREACH_ALLOWED);
    parts[3] = sum_and_free(steps, &sizes);
    Expression holds = steps_fill(steps, "$1<=$2+$3*$4", parts, 4);
    return steps_choose(steps, (Expression[]){holds, steps_constant(steps, 0)}, 2);
}

// 0 at a level that --one-hot saw, and else missing.
static Expression one_hot_guard(Export *export, const Term *category)
{
    Translator *translator = &export->translator;
    const Design *design = export->model->design;
    Term *raw = term_in_raw_columns(design, category, &translator->fault);
    if (!raw)
        return steps_constant(&translator->steps, NAN);
    Names levels = {0};
    design_list_one_hot_levels(design, category, &levels);
    double *zeros = NEW(double, levels.count);
    Expression guard = translate_lookup(translator, raw, (LevelValues){&levels, zeros, NAN});
    free(zeros);
    names_free(&levels);
    term_free(raw);
    return guard;
}

// Once the terms have been translated.
static void add_guards(Export *export, Summands *sum)
{
    const Strings *references = &export->model->design->recipe.steps[RECIPE_REFERENCE];
    for (size_t i = 0; i < references->count; i++) {
        Term *test = term_of_header(text_of(references->items[i])), *category;
        char *level;
        if (category_of_test(test, &category, &level)) {
            APPEND(sum->items, sum->count, one_hot_guard(export, category));
            term_free(category);
            free(level);
        }
        term_free(test);
    }
    if (export->model->fit.aliases.direction)
        APPEND(sum->items, sum->count, alias_guard(export));
    Translator *translator = &export->translator;
    translate_absence_guards(translator);
    for (size_t i = 0; i < translator->guard_count; i++)
        APPEND(sum->items, sum->count, translator->guards[i]);
}

static Expression linear_predictor(Export *export, size_t equation)
{
    Steps *steps = &export->translator.steps;
    const Model *model = export->model;
    Summands sum = products_of(export, model->fit.estimate + equation * model->fit.width, true);
    const DesignColumn *offset = design_role(model->design, TAG_OFFSET);
    if (offset) {
        const Term *term = export->terms[offset - model->design->columns];
        APPEND(sum.items, sum.count, translate_number(&export->translator, term));
    }
    // One equation that is missing leaves every class without a probability.
    if (!equation)
        add_guards(export, &sum);
    Expression total = sum_and_free(steps, &sum);
    if (steps->language->finite && steps->value_count)
        total = steps_fill(steps, steps->language->finite, &total, 1);
    return model->fit.equations > 1 ? steps_name(steps, total) : total;
}

// The log-odds of each class, against the reference if there is one. The caller frees the list.
static Expression *class_scores(Export *export)
{
    const Model *model = export->model;
    size_t first = model->class_count - model->fit.equations;
    Expression *scores = NEW(Expression, model->class_count);
    scores[0] = steps_constant(&export->translator.steps, 0);
    for (size_t equation = 0; equation < model->fit.equations; equation++)
        scores[first + equation] = linear_predictor(export, equation);
    return scores;
}

// 1 over the sum of each class's odds against this one.
static Expression probability_of(Export *export, size_t place)
{
    Steps *steps = &export->translator.steps;
    Expression *scores = class_scores(export);
    Summands odds = {0};
    APPEND(odds.items, odds.count, steps_constant(steps, 1));
    for (size_t rival = 0; rival < export->model->class_count; rival++) {
        if (rival == place)
            continue;
        bool is_against_zero = strcmp(steps_text(steps, scores[rival]), "0") == 0;
        Expression lead = steps_fill(steps, is_against_zero ? "(-$2)" : "($1-$2)",
                                     (Expression[]){scores[rival], scores[place]}, 2);
        APPEND(odds.items, odds.count, steps_fill(steps, steps->language->odds, &lead, 1));
    }
    free(scores);
    Expression total = sum_and_free(steps, &odds);
    return steps_fill(steps, "1/$1", &total, 1);
}

static Expression mean_of(Export *export)
{
    Steps *steps = &export->translator.steps;
    const char *inverse_link = model_family(export->model)->mean_function;
    Expression eta = linear_predictor(export, 0);
    if (!inverse_link)
        return eta;
    return steps_fill(steps, steps_template(steps, function_named(text_of(inverse_link))), &eta, 1);
}

static Expression likeliest_class(Export *export)
{
    Steps *steps = &export->translator.steps;
    const Model *model = export->model;
    Expression *scores = class_scores(export), *branches = NEW(Expression, 2 * model->class_count);
    Expression best = steps_name(steps, steps_call_named(steps, "max", scores, model->class_count));
    for (size_t place = 0; place < model->class_count; place++) {
        Text label = names_text(&model->design->classes, model->classes[place]);
        branches[2 * place] = steps_fill(steps, "$1>=$2", (Expression[]){scores[place], best}, 2);
        branches[2 * place + 1] = translate_string(&export->translator, label);
    }
    Expression chosen = steps_choose(steps, branches, 2 * model->class_count);
    free(branches);
    free(scores);
    return chosen;
}

// Or NOT_FOUND, where no probability is wanted.
static bool find_class(const Model *model, const char *label, size_t *place, Error *error)
{
    *place = model->class_count == 2 ? 1 : NOT_FOUND;
    if (!label)
        return true;
    if (!model->class_count)
        return fail_usage(error, "--class is for a logistic model");
    const Names *classes = &model->design->classes;
    *place = design_class_named(model->design, label);
    if (*place != NOT_FOUND)
        return true;
    size_t nearest = names_nearest(classes, text_of(label));
    return fail(error, "the model has no class \"%s\"\nName one that it has, such as \"%s\".",
                SHOWN_STRING(label),
                SHOWN(names_text(classes, nearest == NOT_FOUND ? 0 : nearest)));
}

static bool check_recipe(const Recipe *recipe, Error *error)
{
    if (!recipe->steps[RECIPE_CENSORED].count)
        return true;
    return fail(
        error, "a model made with --censored cannot be exported: only rg-predict reads such cells\n"
               "Make them plain numbers in the table, and fit again.");
}

static bool check_levels(const Design *design, const DesignColumn *column, Error *error)
{
    enum { MOST_LEVELS = 100000 }; // a program of some megabytes
    if (!is_factor(column) || design_levels(design, column)->count <= MOST_LEVELS)
        return true;
    char *title = term_title(column->term);
    error_set(
        error, STATUS_FAILED,
        "%s cannot be exported: it passes the limit of 100,000 levels\nUse rg-predict, or lump() the rare ones.",
        SHOWN_STRING(title));
    free(title);
    return false;
}

static bool find_raw_terms(Export *export, Error *error)
{
    const Design *design = export->model->design;
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (!has_effect(column))
            continue;
        if (!check_levels(design, column, error))
            return false;
        export->terms[i] = term_in_raw_columns(design, column->term, error);
        if (!export->terms[i])
            return false;
        // The test for aliases allows only for the rounding of doubles.
        translator_survey(&export->translator, export->terms[i],
                          export->model->fit.aliases.direction != NULL);
    }
    return true;
}

static bool put_prediction(Buffer *out, Export *export, size_t class_place, Error *error)
{
    bool is_label = export->model->class_count && class_place == NOT_FOUND;
    Expression result;
    if (is_label)
        result = likeliest_class(export);
    else if (export->model->class_count)
        result = probability_of(export, class_place);
    else
        result = mean_of(export);
    const Translator *translator = &export->translator;
    if (translator->fault.status != STATUS_DONE) {
        *error = translator->fault;
        return false;
    }
    return translator->steps.language->put_program(out, &translator->steps, result, is_label,
                                                   error);
}

static void note_columns(const Context *context, const char *before, const Names *columns,
                         const char *after)
{
    ShortList list = {0};
    for (size_t i = 0; i < columns->count; i++)
        short_list_add(&list, names_text(columns, i));
    if (list.count)
        context_note(context, "%s%s%s", before, short_list_finish(&list), after);
    short_list_free(&list);
}

static void note_assumptions(const Export *export, const Context *context)
{
    const Translator *translator = &export->translator;
    note_columns(context, "the export takes ", &translator->date_columns,
                 translator->steps.language->dates.is_text ? " as a date, or as text in ISO 8601"
                                                           : " as a date, and not as text");
    note_columns(context, "the export converts no units, and takes plain numbers in ",
                 &translator->columns_with_units, "");
    const Design *design = export->model->design;
    Text unit = recipe_unit(&design->recipe, design_target(design)->term);
    if (unit.length && !export->model->class_count)
        context_note(context, "the export's prediction is in %s", SHOWN(unit));
}

bool export_put(Buffer *out, const Model *model, const Language *language, const char *class_label,
                const Context *context, Error *error)
{
    const Design *design = model->design;
    size_t class_place;
    if (!find_class(model, class_label, &class_place, error) ||
        !check_recipe(&design->recipe, error))
        return false;
    Export export = {
        model,
        {.steps = {language}, .recipe = &design->recipe, .repeats_terms = model->fit.equations > 1},
        NEW(Term *, design->count)};
    TableOptions options = {.missing_marks = design->recipe.steps[RECIPE_NA]};
    mark_rules_init(&export.translator.marks, &options);
    bool ok = find_raw_terms(&export, error) && put_prediction(out, &export, class_place, error);
    if (ok)
        note_assumptions(&export, context);
    for (size_t i = 0; i < design->count; i++)
        term_free(export.terms[i]);
    free(export.terms);
    translator_free(&export.translator);
    return ok;
}
