// Models side by side: a row for each estimate, each error and each figure of the fit.
#include "base/memory.h"
#include "base/short_list.h"
#include "model/design_units.h"
#include "questions.h"

// A coefficient that any of the models has.
typedef struct {
    char *name;
    Text class_label; // empty unless the model has many classes
    size_t *numbers;  // its place in each model's fit, or NOT_FOUND
} Line;

typedef struct {
    Inquiry *inquiry;
    Document *facts; // of each model
    Names keys;
    Line *lines;
    size_t count;
    bool has_class_column;
} Comparison;

// What it is in full, since splines with other knots have one name but different meanings.
static char *key_of(const Model *model, const Coefficient *coefficient, Text class_label)
{
    Buffer key = {0};
    if (coefficient->source) {
        Term *term = coefficient_term(model->design, coefficient);
        term_spell(&key, term);
        term_free(term);
    }
    buffer_put_char(&key, '\n');
    escape_text(&key, class_label);
    return buffer_string(&key);
}

static void add_line(Comparison *comparison, size_t place, size_t row)
{
    const Model *model = &comparison->inquiry->models[place];
    const Coefficient *coefficient = model_coefficient(model, row);
    Text class_label = text_of("");
    if (model->class_count > 2) {
        class_label = model_class_of(model, row / model->count);
        comparison->has_class_column = true;
    }
    char *key = key_of(model, coefficient, class_label);
    size_t known = names_add(&comparison->keys, text_of(key));
    free(key);
    if (known == comparison->count) {
        Line line = {coefficient_name(model->design, coefficient), class_label,
                     NEW(size_t, comparison->inquiry->count)};
        for (size_t i = 0; i < comparison->inquiry->count; i++)
            line.numbers[i] = NOT_FOUND;
        APPEND(comparison->lines, comparison->count, line);
    }
    comparison->lines[known].numbers[place] = model_number(model, row);
}

// Those of the biases, or else all the others.
static void add_lines(Comparison *comparison, bool of_biases)
{
    for (size_t place = 0; place < comparison->inquiry->count; place++) {
        const Model *model = &comparison->inquiry->models[place];
        for (size_t row = 0; row < model_rows(model); row++) {
            bool is_bias = !model_coefficient(model, row)->source;
            if (is_bias == of_biases)
                add_line(comparison, place, row);
        }
    }
}

static void start_row(Comparison *comparison, const char *name, Text class_label,
                      const char *figure)
{
    Sheet *sheet = &comparison->inquiry->sheet;
    sheet_add_text(sheet, text_of(name));
    if (comparison->has_class_column)
        sheet_add_text(sheet, class_label);
    sheet_add_text(sheet, text_of(figure));
}

static void put_line(Comparison *comparison, const Line *line)
{
    Inquiry *inquiry = comparison->inquiry;
    Sheet *sheet = &inquiry->sheet;
    bool has_error = false;
    start_row(comparison, line->name, line->class_label, "estimate");
    for (size_t i = 0; i < inquiry->count; i++) {
        const Fit *fit = &inquiry->models[i].fit;
        size_t number = line->numbers[i];
        bool has_estimate = number != NOT_FOUND && fit->status[number] != COEFFICIENT_ALIASED;
        sheet_add_number(sheet, has_estimate ? fit->estimate[number] : NAN, 6);
        if (has_estimate && !isnan(fit->std_error[number]))
            has_error = true;
    }
    sheet_end_row(sheet);
    if (!has_error)
        return;
    start_row(comparison, line->name, line->class_label, "std_error");
    for (size_t i = 0; i < inquiry->count; i++) {
        size_t number = line->numbers[i];
        sheet_add_number(sheet,
                         number == NOT_FOUND ? NAN : inquiry->models[i].fit.std_error[number], 4);
    }
    sheet_end_row(sheet);
}

static bool any_has(const Comparison *comparison, const char *key)
{
    const Inquiry *inquiry = comparison->inquiry;
    for (size_t i = 0; i < inquiry->count; i++)
        if (document_text(&comparison->facts[i], key).length)
            return true;
    return false;
}

static void put_fact(Comparison *comparison, const char *key, bool is_number)
{
    Inquiry *inquiry = comparison->inquiry;
    if (!any_has(comparison, key))
        return;
    start_row(comparison, key, text_of(""), "fit");
    for (size_t i = 0; i < inquiry->count; i++) {
        const Document *facts = &comparison->facts[i];
        if (is_number)
            sheet_add_number(&inquiry->sheet, document_number(facts, key), 6);
        else
            sheet_add_heading(&inquiry->sheet, document_text(facts, key));
    }
    sheet_end_row(&inquiry->sheet);
}

static void put_facts(Comparison *comparison)
{
    static const char *const words[] = {"target", "positive", "method", "errors", "converged"};
    static const char *const numbers[] = {
        "l1",     "l2",    "rows",          "clusters", "df_residual",    "r2",
        "adj_r2", "sigma", "held_out_rmse", "deviance", "log_likelihood", "aic",
        "bic"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        put_fact(comparison, words[i], false);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        put_fact(comparison, numbers[i], true);
}

static void note_if_unlike(const Inquiry *inquiry)
{
    const Model *first = inquiry->models;
    const char *difference = NULL;
    for (const Model *model = first; model < first + inquiry->count && !difference; model++) {
        if (!term_equal(design_target(model->design)->term, design_target(first->design)->term))
            difference = "target";
        else if (model->facts.rows != first->facts.rows)
            difference = "rows";
    }
    if (difference)
        context_note(inquiry->context,
                     "the models differ in their %s, so r2, aic and the like do not rank them",
                     difference);
}

static void note_if_units_differ(const Inquiry *inquiry)
{
    ShortList others = {0};
    for (size_t i = 1; i < inquiry->count; i++) {
        Error ignored;
        if (!design_check_units(inquiry->models[0].design, &inquiry->models[i].design->recipe, "",
                                inquiry->context, &ignored))
            short_list_add(&others, text_of(inquiry->paths[i]));
    }
    if (others.count)
        context_note(inquiry->context, "%s and %s differ in their units, and so in their estimates",
                     SHOWN_STRING(inquiry->paths[0]), short_list_finish(&others));
    short_list_free(&others);
}

bool answer_side_by_side(Inquiry *inquiry, Error *error)
{
    (void)error;
    Comparison comparison = {inquiry, NEW(Document, inquiry->count)};
    for (size_t i = 0; i < inquiry->count; i++)
        comparison.facts[i] = model_keys(&inquiry->models[i]);
    note_if_unlike(inquiry);
    note_if_units_differ(inquiry);
    add_lines(&comparison, false);
    add_lines(&comparison, true);

    start_row(&comparison, "term", text_of("class"), "figure");
    for (size_t i = 0; i < inquiry->count; i++)
        sheet_add_heading(&inquiry->sheet, text_of(inquiry->paths[i]));
    sheet_end_row(&inquiry->sheet);
    for (size_t i = 0; i < comparison.count; i++) {
        put_line(&comparison, &comparison.lines[i]);
        free(comparison.lines[i].name);
        free(comparison.lines[i].numbers);
    }
    put_facts(&comparison);
    for (size_t i = 0; i < inquiry->count; i++)
        document_free(&comparison.facts[i]);
    free(comparison.facts);
    free(comparison.lines);
    names_free(&comparison.keys);
    return true;
}
