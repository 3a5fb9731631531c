#include "model/report.h"

#include "base/grid.h"
#include "base/memory.h"
#include "model/report_table.h"

// Breaks the line at blanks, where it would pass the report's width.
PRINTF_LIKE(2) static void put_line(Buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = string_printf_list(format, arguments);
    va_end(arguments);

    size_t width = 0;
    for (Text rest = text_of(line); rest.length;) {
        Text word = text_cut(&rest, ' ');
        if (width && width + 1 + word.length > REPORT_WIDTH) {
            buffer_puts(out, "\n ");
            width = 1;
        }
        if (width) {
            buffer_put_char(out, ' ');
            width++;
        }
        buffer_put(out, word);
        width += word.length;
    }
    buffer_put_char(out, '\n');
    free(line);
}

static void put_subject(Buffer *out, const Model *model)
{
    const Design *design = model->design;
    const DesignColumn *trials = design_role(design, TAG_TRIALS);
    const char *family = model_family(model)->title;
    Shown target = text_shown(text_of(design_target(design)->header));
    if (trials) {
        char *spelling = term_spelling(trials->term);
        put_line(out, "%s model of %s out of %s", family, target.string, SHOWN_STRING(spelling));
        free(spelling);
    } else if (model->class_count) {
        Text reference = names_text(&design->classes, model->classes[0]);
        put_line(out, "%s model of %s (%s against %s)", family, target.string,
                 model->class_count == 2 ? SHOWN(model_class_of(model, 0)) : "each class",
                 model->fit.equations == model->class_count ? "all" : SHOWN(reference));
        if (model->class_count == 2)
            put_line(out, "Positive class: %s", SHOWN(model_class_of(model, 0)));
    } else {
        put_line(out, "%s model of %s", family, target.string);
    }
}

static void put_method(Buffer *out, const Model *model)
{
    static const char *const settings[] = {"l1", "l2", "class_weights"};
    static const Tag roles[] = {TAG_WEIGHT, TAG_COUNT, TAG_OFFSET};
    const Document *facts = &model->facts;
    Buffer list = {0};
    buffer_puts(&list, SHOWN(document_text(facts, "method")));
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (document_find(facts, settings[i]))
            buffer_printf(&list, ", %s %s", settings[i], SHOWN(document_text(facts, settings[i])));
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (design_role(model->design, roles[i]))
            buffer_printf(&list, ", %s",
                          SHOWN_STRING(design_role(model->design, roles[i])->header));
    put_line(out, "Method: %s", buffer_string(&list));
    buffer_free(&list);
}

const char *reason_for_no_errors(const Model *model)
{
    const Fit *fit = &model->fit;
    if (is_penalised_kind(fit->kind))
        return "a penalised fit has no tests";
    if (fit->kind == FIT_MAJOR_AXIS)
        return "a major axis has no tests";
    if (fit->kind == FIT_GRADIENT_DESCENT)
        return "gradient descent gives no tests";
    if (model_family(model)->has_dispersion && !(fit->df_residual > 0))
        return "a fit with no rows to spare has no tests";
    return NULL;
}

static void put_errors(Buffer *out, const Model *model)
{
    Text kind = document_text(&model->facts, "errors");
    const char *reason = reason_for_no_errors(model), *group = model->design->group;
    if (reason)
        put_line(out, "Errors: none, since %s", reason);
    else if (!kind.length)
        put_line(out, "Errors: classical");
    else if (text_is(kind, "cluster"))
        put_line(out, "Errors: clustered by %s", group ? SHOWN_STRING(group) : "group");
    else if (text_starts(kind, "hac"))
        put_line(out, "Errors: %s, robust to unequal and autocorrelated noise", SHOWN(kind));
    else if (text_is(kind, "expected"))
        put_line(out, "Errors: expected, a sandwich of the model's own variances");
    else
        put_line(out, "Errors: %s, robust to unequal variances", SHOWN(kind));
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
    const Strings *units = &recipe->steps[RECIPE_UNIT];
    Buffer list = {0};
    for (size_t i = 0; i < units->count; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", SHOWN_STRING(units->items[i]));
    if (units->count)
        put_line(out, "Units: %s", buffer_string(&list));
    buffer_free(&list);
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
            grid_add_p_value(&grid, document_number(facts, labels[i][0]), 6);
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

// `fact` is a count and a column.
static void put_missing(Buffer *out, Text fact)
{
    Text count = text_cut(&fact, ' ');
    Term *column = term_of_header(fact);
    char *title = term_title(column);
    put_line(out, "%s is missing in %s row%s.", SHOWN_STRING(title), SHOWN(count),
             text_is(count, "1") ? "" : "s");
    free(title);
    term_free(column);
}

static void put_remarks(Buffer *out, const Model *model)
{
    const Document *facts = &model->facts;
    Buffer remarks = {0};
    for (const Entry *entry = facts->entries; entry < facts->entries + facts->count; entry++) {
        if (text_is(entry->key, "missing"))
            put_missing(&remarks, entry->value);
        else if (text_is(entry->key, "separated_by"))
            put_line(&remarks, "The classes are separated by %s, so %s.", SHOWN(entry->value),
                     separation_remedy(model->fit.kind));
        else if (text_is(entry->key, "fitted_with_levels"))
            put_line(&remarks, "Some of the shrunk levels' effect may be taken up by %s.",
                     SHOWN(entry->value));
        else if (text_is(entry->key, "converged") && text_is(entry->value, "no"))
            buffer_puts(&remarks, "The fit has NOT converged.\n");
    }
    if (remarks.length)
        buffer_printf(out, "\n%s", buffer_string(&remarks));
    buffer_free(&remarks);
}

void report_put(Buffer *out, const Model *model)
{
    put_subject(out, model);
    put_method(out, model);
    put_errors(out, model);
    put_recipe(out, &model->design->recipe);
    report_put_table(out, model);
    put_statistics(out, &model->facts);
    put_remarks(out, model);
}
