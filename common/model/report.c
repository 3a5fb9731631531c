#include "model/report.h"

#include "base/grid.h"
#include "base/memory.h"
#include "model/formula.h"

static void put_subject(Buffer *out, const Model *model)
{
    const Design *design = model->design;
    const DesignColumn *trials = design_role(design, TAG_TRIALS);
    buffer_printf(out, "%s model of %s", model_family(model)->title,
                  SHOWN_STRING(design_target(design)->header));
    if (trials) {
        char *spelling = term_spelling(trials->term);
        buffer_printf(out, " out of %s", SHOWN_STRING(spelling));
        free(spelling);
    } else if (model->class_count) {
        Text reference = names_text(&design->classes, model->classes[0]);
        buffer_printf(out, " (%s against %s)",
                      model->class_count == 2 ? SHOWN(model_class_of(model, 0)) : "each class",
                      model->fit.equations == model->class_count ? "all" : SHOWN(reference));
    }
    buffer_put_char(out, '\n');
}

static void put_method(Buffer *out, const Model *model)
{
    static const char *const settings[] = {"l1", "l2", "errors", "class_weights"};
    static const Tag roles[] = {TAG_WEIGHT, TAG_COUNT, TAG_OFFSET};
    const Document *facts = &model->facts;
    buffer_printf(out, "Method: %s", SHOWN(document_text(facts, "method")));
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (document_find(facts, settings[i]))
            buffer_printf(out, ", %s %s", settings[i], SHOWN(document_text(facts, settings[i])));
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (design_role(model->design, roles[i]))
            buffer_printf(out, ", %s", SHOWN_STRING(design_role(model->design, roles[i])->header));
    buffer_put_char(out, '\n');
}

static void put_recipe(Buffer *out, const Recipe *recipe)
{
    static const RecipeKind options[] = {RECIPE_LET, RECIPE_NA, RECIPE_DATES, RECIPE_CENSORED};
    for (size_t k = 0; k < COUNT_OF(options); k++) {
        const Strings *steps = &recipe->steps[options[k]];
        for (size_t i = 0; i < steps->count; i++)
            buffer_printf(out, "With --%s %s\n", recipe_keys[options[k]],
                          SHOWN_STRING(steps->items[i]));
    }
}

static void add_p_value(Grid *grid, double p, int digits)
{
    if (p < 1e-300)
        grid_add_heading(grid, text_of("<1e-300"));
    else
        grid_add_number(grid, p, digits);
}

// With a test, unless the model has none for any coefficient.
static void add_estimate(Grid *grid, const Model *model, size_t row, bool tested)
{
    size_t number = model_number(model, row);
    double estimate = model->fit.estimate[number];
    Inference test = model_inference(model, row);
    grid_add_number(grid, estimate, 6);
    if (tested) {
        grid_add_number(grid, model->fit.std_error[number], 4);
        grid_add_number(grid, test.statistic, 4);
        add_p_value(grid, test.p.value, 3);
        grid_add_number(grid, test.low, 5);
        grid_add_number(grid, test.high, 5);
    }
    if (!model->class_count || !model_coefficient(model, row)->source)
        return;
    grid_add_number(grid, exp(estimate), 4);
    if (tested) {
        grid_add_number(grid, exp(test.low), 4);
        grid_add_number(grid, exp(test.high), 4);
    }
}

static void add_coefficient(Grid *grid, const Model *model, size_t row, bool tested)
{
    if (model->class_count > 2)
        grid_add_text(grid, model_class_of(model, row / model->count));
    char *name = coefficient_name(model->design, model_coefficient(model, row));
    grid_add_text(grid, text_of(name));
    free(name);
    switch (model->fit.status[model_number(model, row)]) {
    case COEFFICIENT_ALIASED: grid_add_heading(grid, text_of("aliased")); break;
    case COEFFICIENT_REFERENCE: grid_add_heading(grid, text_of("reference")); break;
    default: add_estimate(grid, model, row, tested);
    }
    grid_end_row(grid);
}

static void add_headings(Grid *grid, const char *list)
{
    for (Text rest = text_of(list); rest.length;)
        grid_add_heading(grid, text_cut(&rest, ','));
}

static void put_coefficients(Buffer *out, const Model *model)
{
    bool tested = false;
    for (size_t row = 0; row < model_rows(model); row++)
        if (!isnan(model->fit.std_error[model_number(model, row)]))
            tested = true;

    Grid grid = {0};
    if (model->class_count > 2)
        grid_add_text(&grid, text_of("class"));
    grid_add_text(&grid, text_of("term"));
    add_headings(&grid, "estimate");
    if (tested)
        add_headings(&grid, isinf(model_degrees(model)) ? "std error,z,p,2.5%,97.5%"
                                                        : "std error,t,p,2.5%,97.5%");
    if (model->class_count)
        add_headings(&grid, tested ? "odds ratio,2.5%,97.5%" : "odds ratio");
    grid_end_row(&grid);
    for (size_t row = 0; row < model_rows(model); row++)
        add_coefficient(&grid, model, row, tested);
    buffer_put_char(out, '\n');
    grid_put(out, &grid);
}

static void put_statistics(Buffer *out, const Document *facts)
{
    static const char *const labels[][2] = {
        {"rows", "Rows fitted"},
        {"rows_dropped", "Rows dropped"},
        {"rows_zero_weight", "Rows of weight 0"},
        {"clusters", "Clusters"},
        {"df_residual", "Residual degrees of freedom"},
        {"r2", "R squared"},
        {"r2_uncentred", "R squared, uncentred"},
        {"adj_r2", "R squared, adjusted"},
        {"pearson", "Correlation"},
        {"sigma", "Residual standard error"},
        {"f_statistic", "F statistic"},
        {"f_p_value", "Its p-value"},
        {"deviance", "Deviance"},
        {"null_deviance", "Null deviance"},
        {"log_likelihood", "Log-likelihood"},
        {"aic", "AIC"},
        {"bic", "BIC"},
        {"iterations", "Iterations"},
    };
    Grid grid = {0};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (!document_find(facts, labels[i][0]))
            continue;
        grid_add_text(&grid, text_of(labels[i][1]));
        if (strcmp(labels[i][0], "f_p_value") == 0)
            add_p_value(&grid, document_number(facts, labels[i][0]), 6);
        else
            grid_add_number(&grid, document_number(facts, labels[i][0]), 6);
        grid_end_row(&grid);
    }
    buffer_put_char(out, '\n');
    grid_put(out, &grid);
}

const char *separation_remedy(FitKind kind)
{
    return kind == FIT_FIRTH ? "the fit is Firth's"
                             : "pure and thin levels are shrunk towards the rest";
}

static void put_remarks(Buffer *out, const Model *model)
{
    const Document *facts = &model->facts;
    Buffer remarks = {0};
    for (const Entry *entry = facts->entries; entry < facts->entries + facts->count; entry++) {
        Text column = entry->value, count = text_cut(&column, ' ');
        if (text_is(entry->key, "missing"))
            buffer_printf(&remarks, "%s is missing in %s row%s.\n", SHOWN(column), SHOWN(count),
                          text_is(count, "1") ? "" : "s");
        else if (text_is(entry->key, "separated_by"))
            buffer_printf(&remarks, "The classes are separated by %s, so %s.\n",
                          SHOWN(entry->value), separation_remedy(model->fit.kind));
        else if (text_is(entry->key, "converged") && text_is(entry->value, "no"))
            buffer_puts(&remarks, "The fit has NOT converged.\n");
    }
    if (remarks.length)
        buffer_printf(out, "\n%s", buffer_string(&remarks));
    buffer_free(&remarks);
}

static void put_formulas(Buffer *out, const Model *model)
{
    Buffer trial = {0};
    bool is_possible = formula_put(&trial, model, 0);
    buffer_free(&trial);
    if (!is_possible)
        return;
    const char *target = design_target(model->design)->header;
    if (model->design->recipe.steps[RECIPE_LET].count)
        buffer_puts(out, "\nThe formula takes the columns as --let defines them above.");
    if (model->class_count > 2)
        buffer_puts(
            out,
            "\nEach class's score, for a spreadsheet table (its probability is in proportion to EXP(score)):\n");
    else
        buffer_printf(out, "\n%s%s, for a spreadsheet table:\n",
                      model->class_count ? "The probability for " : "", SHOWN_STRING(target));
    for (size_t equation = 0; equation < model->fit.equations; equation++) {
        if (model->class_count > 2)
            buffer_printf(out, "class %s:\n", SHOWN(model_class_of(model, equation)));
        buffer_puts(out, model->class_count == 2 ? "=1/(1+EXP(-(" : "=");
        formula_put(out, model, equation);
        buffer_puts(out, model->class_count == 2 ? ")))\n" : "\n");
    }
}

void report_put(Buffer *out, const Model *model)
{
    put_subject(out, model);
    put_method(out, model);
    put_recipe(out, &model->design->recipe);
    put_coefficients(out, model);
    put_statistics(out, &model->facts);
    put_remarks(out, model);
    put_formulas(out, model);
}
