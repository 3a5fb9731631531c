#include "model/report.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "model/report_table.h"

static void put_subject(Page *page, const Model *model)
{
    const Design *design = model->design;
    const DesignColumn *trials = design_role(design, TAG_TRIALS);
    const char *family = model_family(model)->title;
    Shown target = text_shown(text_of(design_target(design)->header));
    if (trials) {
        char *spelling = term_spelling(trials->term);
        page_put_heading(page, "%s model of %s out of %s", family, target.string,
                         SHOWN_STRING(spelling));
        free(spelling);
    } else if (model->class_count) {
        Text reference = names_text(&design->classes, model->classes[0]);
        page_put_heading(page, "%s model of %s (%s against %s)", family, target.string,
                         model->class_count == 2 ? SHOWN(model_class_of(model, 0)) : "each class",
                         model->fit.equations == model->class_count ? "all" : SHOWN(reference));
        if (model->class_count == 2)
            page_put_line(page, "Positive class: %s", SHOWN(model_class_of(model, 0)));
    } else {
        page_put_heading(page, "%s model of %s", family, target.string);
    }
}

static void put_method(Page *page, const Model *model, const Document *facts)
{
    static const char *const settings[] = {"l1", "l2", "class_weights"};
    static const Tag roles[] = {TAG_WEIGHT, TAG_COUNT, TAG_OFFSET};
    Buffer list = {0};
    buffer_puts(&list, SHOWN(document_text(facts, "method")));
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (document_find(facts, settings[i]))
            buffer_printf(&list, ", %s %s", settings[i], SHOWN(document_text(facts, settings[i])));
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (design_role(model->design, roles[i]))
            buffer_printf(&list, ", %s",
                          SHOWN_STRING(design_role(model->design, roles[i])->header));
    page_put_line(page, "Method: %s", buffer_string(&list));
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
    if (model_family(model)->is_least_squares && !(fit->df_residual > 0))
        return "a fit with no rows to spare has no tests";
    return NULL;
}

static void put_errors(Page *page, const Model *model, const Document *facts)
{
    Text kind = document_text(facts, "errors");
    const char *reason = reason_for_no_errors(model), *group = model->design->group;
    if (reason)
        page_put_line(page, "Errors: none, since %s", reason);
    else if (!kind.length)
        page_put_line(page, "Errors: classical");
    else if (text_is(kind, "cluster"))
        page_put_line(page, "Errors: clustered by %s", group ? SHOWN_STRING(group) : "group");
    else if (text_starts(kind, "hac"))
        page_put_line(page, "Errors: %s, robust to unequal and autocorrelated noise", SHOWN(kind));
    else if (text_is(kind, "expected"))
        page_put_line(page, "Errors: expected, a sandwich of the model's own variances");
    else
        page_put_line(page, "Errors: %s, robust to unequal variances", SHOWN(kind));
}

static void put_recipe(Page *page, const Recipe *recipe)
{
    static const RecipeKind options[] = {RECIPE_LET, RECIPE_NA, RECIPE_DATES, RECIPE_CENSORED};
    for (size_t k = 0; k < COUNT_OF(options); k++) {
        const Strings *steps = &recipe->steps[options[k]];
        for (size_t i = 0; i < steps->count; i++)
            page_put_line(page, "With --%s %s", recipe_keys[options[k]],
                          SHOWN_STRING(steps->items[i]));
    }
    const Strings *units = &recipe->steps[RECIPE_UNIT];
    ShortList list = {0};
    for (size_t i = 0; i < units->count; i++)
        short_list_add(&list, text_of(units->items[i]));
    if (units->count)
        page_put_line(page, "Units: %s", short_list_finish(&list));
    short_list_free(&list);
}

static void put_statistics(Page *page, const Document *facts)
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
    if (page->style.markdown) {
        grid_add_text(&grid, text_of("figure"));
        grid_add_heading(&grid, text_of("value"));
        grid_end_row(&grid);
    }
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
    page_put_grid(page, &grid);
}

const char *separation_remedy(FitKind kind)
{
    return kind == FIT_FIRTH ? "the fit is Firth's"
                             : "pure and thin levels are shrunk towards the rest";
}

// `fact` is a count and a column.
static void put_missing(Page *page, Text fact)
{
    Text count = text_cut(&fact, ' ');
    Term *column = term_of_header(fact);
    char *title = term_title(column);
    page_put_line(page, "%s is missing in %s row%s.", SHOWN_STRING(title), SHOWN(count),
                  text_is(count, "1") ? "" : "s");
    free(title);
    term_free(column);
}

static void put_remarks(Page *page, const Model *model, const Document *facts)
{
    for (const Entry *entry = facts->entries; entry < facts->entries + facts->count; entry++) {
        if (text_is(entry->key, "missing"))
            put_missing(page, entry->value);
        else if (text_is(entry->key, "separated_by"))
            page_put_line(page, "The classes are separated by %s, so %s.", SHOWN(entry->value),
                          separation_remedy(model->fit.kind));
        else if (text_is(entry->key, "fitted_with_levels"))
            page_put_line(page, "Some of the shrunk levels' effect may be taken up by %s.",
                          SHOWN(entry->value));
        else if (text_is(entry->key, "converged") && text_is(entry->value, "no"))
            page_put_line(page, "The fit has NOT converged.");
    }
}

void report_put_styled(Buffer *out, const Model *model, ReportStyle style)
{
    Page page = {out, style};
    if (style.title)
        page_put_heading(&page, style.markdown ? "%s" : "==> %s <==", SHOWN_STRING(style.title));
    put_subject(&page, model);
    Document keys = model_keys(model);
    put_method(&page, model, &keys);
    put_errors(&page, model, &keys);
    put_recipe(&page, &model->design->recipe);
    report_put_table(&page, model);
    put_statistics(&page, &keys);
    put_remarks(&page, model, &keys);
    document_free(&keys);
}

void report_put(Buffer *out, const Model *model)
{
    report_put_styled(out, model, (ReportStyle){USUAL_LEVEL});
}

bool check_level(double level, Error *error)
{
    if (level <= 0 || level >= 1)
        return fail_usage(error, "--level must lie between 0 and 1, as 0.9 does for 90%%");
    return true;
}
