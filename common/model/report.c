#include "model/report.h"

#include <ctype.h>

#include "base/memory.h"
#include "base/short_list.h"
#include "model/report_table.h"
#include "number/number.h"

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

static void put_method(Page *page, const Model *model)
{
    static const Tag roles[] = {TAG_WEIGHT, TAG_COUNT, TAG_OFFSET};
    const Facts *facts = &model->facts;
    Buffer list = {0};
    buffer_puts(&list, fit_kind_name(model->fit.kind));
    if (!isnan(facts->l1))
        buffer_printf(&list, ", l1 %s", SHOWN_NUMBER(facts->l1));
    if (!isnan(facts->l2))
        buffer_printf(&list, ", l2 %s", SHOWN_NUMBER(facts->l2));
    if (facts->balanced)
        buffer_puts(&list, ", class_weights balanced");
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
    if (!(model_degrees(model) > 0))
        return "a fit with no rows to spare has no tests";
    return NULL;
}

static void put_clusters(Page *page, const Model *model)
{
    const char *terms[MOST_CLUSTERINGS];
    size_t count = model_cluster_terms(model, terms);
    page_put_line(page, "Errors: clustered by %s%s%s", count ? SHOWN_STRING(terms[0]) : "group",
                  count > 1 ? " and " : "", count > 1 ? SHOWN_STRING(terms[1]) : "");
}

static void put_errors(Page *page, const Model *model)
{
    ErrorKind kind = model->fit.errors;
    const char *reason = reason_for_no_errors(model);
    char *name = errors_name(&model->facts, &model->fit);
    if (reason)
        page_put_line(page, "Errors: none, since %s", reason);
    else if (kind == ERRORS_CLASSICAL)
        page_put_line(page, "Errors: classical");
    else if (kind == ERRORS_CLUSTER)
        put_clusters(page, model);
    else if (kind == ERRORS_HAC)
        page_put_line(page, "Errors: %s, robust to unequal and autocorrelated noise", name);
    else if (kind == ERRORS_EXPECTED)
        page_put_line(page, "Errors: expected, a sandwich of the model's own variances");
    else
        page_put_line(page, "Errors: %s, robust to unequal variances", name);
    if (model->fit.profile)
        page_put_line(page, "Intervals and tests: from the profile of the penalised likelihood");
    free(name);
}

static void put_recipe(Page *page, const Recipe *recipe)
{
    static const RecipeKind options[] = {RECIPE_LET, RECIPE_WHERE, RECIPE_NA, RECIPE_DATES,
                                         RECIPE_CENSORED};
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

static void add_figure(Grid *grid, const char *label, double value)
{
    if (isnan(value))
        return;
    grid_add_text(grid, text_of(label));
    grid_add_number(grid, value, 6);
    grid_end_row(grid);
}

static void put_statistics(Page *page, const Model *model)
{
    const Facts *facts = &model->facts;
    const Fit *fit = &model->fit;
    Grid grid = {0};
    if (page->style.markdown) {
        grid_add_text(&grid, text_of("figure"));
        grid_add_heading(&grid, text_of("value"));
        grid_end_row(&grid);
    }
    add_figure(&grid, "Rows fitted", facts->rows);
    add_figure(&grid, "Rows dropped", facts->rows_dropped);
    add_figure(&grid, "Rows of weight 0", facts->rows_zero_weight);
    add_figure(&grid, "Clusters", fit->clusters ? (double)fit->clusters : NAN);
    add_figure(&grid, "Residual degrees of freedom", facts->df_residual);
    add_figure(&grid, "R squared", facts->r2);
    add_figure(&grid, "R squared, uncentred", facts->r2_uncentred);
    add_figure(&grid, "R squared, adjusted", facts->adj_r2);
    add_figure(&grid, "Correlation", facts->pearson);
    add_figure(&grid, "Residual standard error", facts->sigma);
    add_figure(&grid,
               model->design->group ? "Error on a new group (rmse)" : "Error on new rows (rmse)",
               facts->held_out_rmse);
    add_figure(&grid, "F statistic", facts->f_statistic);
    if (!isnan(facts->f_p_value.value)) {
        grid_add_text(&grid, text_of("Its p-value"));
        grid_add_p_value(&grid, facts->f_p_value.value, 6);
        grid_end_row(&grid);
    }
    add_figure(&grid, "Deviance", facts->deviance);
    add_figure(&grid, "Null deviance", facts->null_deviance);
    add_figure(&grid, "Log-likelihood", facts->log_likelihood);
    add_figure(&grid, "AIC", facts->aic);
    add_figure(&grid, "BIC", facts->bic);
    add_figure(&grid, "Iterations", fit->iterative ? (double)fit->iterations : NAN);
    page_put_grid(page, &grid);
}

const char *separation_remedy(FitKind kind)
{
    return kind == FIT_FIRTH ? "the fit is Firth's"
                             : "pure and thin levels are shrunk towards the rest";
}

static void put_missing(Page *page, const Facts *facts)
{
    enum { MOST_LISTED = 10 };
    for (size_t i = 0; i < smaller(facts->missing_count, MOST_LISTED); i++) {
        Term *column = term_of_header(text_of(facts->missing[i].header));
        char *title = term_title(column);
        page_put_line(page, "%s is missing in %zu row%s.", SHOWN_STRING(title),
                      facts->missing[i].rows, plural(facts->missing[i].rows));
        free(title);
        term_free(column);
    }
    if (facts->missing_count > MOST_LISTED)
        page_put_line(page, "Other terms with missing values: %zu.",
                      facts->missing_count - MOST_LISTED);
}

static void put_shrunk_terms(Page *page, const Model *model)
{
    ShortList terms = {0};
    const DesignColumn *listed = NULL;
    for (const Coefficient *c = model->coefficients; c < model->coefficients + model->count; c++) {
        if (!model->fit.shrunk[c->column] || c->source == listed || !c->source)
            continue;
        listed = c->source;
        char *title = term_title(listed->term);
        short_list_add(&terms, text_of(title));
        free(title);
    }
    if (terms.count)
        page_put_line(page, "The estimates of %s are shrunk.", short_list_finish(&terms));
    short_list_free(&terms);
}

static void put_remarks(Page *page, const Model *model)
{
    const Facts *facts = &model->facts;
    const char *separation = model_family(model)->separation;
    if (!isnan(facts->held_out_rmse) && model->design->group)
        page_put_line(page,
                      "The error on a new group is from predicting each %s from the others. "
                      "Prediction intervals use it where it is the greater.",
                      SHOWN_STRING(model->design->group));
    put_missing(page, facts);
    if (facts->separated_by && separation)
        page_put_line(page, "%c%s by %s, so %s.", toupper(separation[0]), separation + 1,
                      SHOWN_STRING(facts->separated_by), separation_remedy(model->fit.kind));
    if (model->fit.shrunk)
        put_shrunk_terms(page, model);
    if (facts->fitted_with_levels)
        page_put_line(page, "Some of the shrunk levels' effect may be taken up by %s.",
                      SHOWN_STRING(facts->fitted_with_levels));
    if (!model->fit.converged)
        page_put_line(page, "The fit has NOT converged.");
}

void report_put_styled(Buffer *out, const Model *model, ReportStyle style)
{
    Page page = {out, style};
    if (style.title)
        page_put_heading(&page, style.markdown ? "%s" : "==> %s <==", SHOWN_STRING(style.title));
    put_subject(&page, model);
    put_method(&page, model);
    put_errors(&page, model);
    put_recipe(&page, &model->design->recipe);
    report_put_table(&page, model);
    put_statistics(&page, model);
    put_remarks(&page, model);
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
