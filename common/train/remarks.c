#include "train/remarks.h"

#include "base/memory.h"
#include "model/report.h"

// The names of the coefficients whose columns are marked. The caller frees them.
static char *list_of(const Model *model, const bool *marked, size_t *count)
{
    enum { LISTED = 10 };
    Buffer list = {0};
    *count = 0;
    for (size_t i = 0; i < model->count; i++) {
        const Coefficient *coefficient = &model->coefficients[i];
        if (!marked[coefficient->column])
            continue;
        ++*count;
        if (*count > LISTED)
            continue;
        char *name = coefficient_name(model->design, coefficient);
        buffer_printf(&list, "%s%s", list.length ? ", " : "", SHOWN_STRING(name));
        free(name);
    }
    if (*count > LISTED)
        buffer_printf(&list, " and %zu more", *count - LISTED);
    return buffer_string(&list);
}

// Where the bias and every other level move together, it is the reference that stands apart.
static void blame_reference(const Model *model, const DesignColumn *category, bool *marked)
{
    size_t levels = 0, moving = 0;
    for (size_t i = 0; i < model->count; i++) {
        if (model->coefficients[i].source != category)
            continue;
        levels++;
        if (marked[model->coefficients[i].column])
            moving++;
    }
    if (!moving || moving + 1 != levels)
        return;
    for (size_t i = 0; i < model->count; i++)
        if (model->coefficients[i].source == category)
            marked[model->coefficients[i].column] = !marked[model->coefficients[i].column];
}

char *separating_terms(const Model *model)
{
    const Design *design = model->design;
    bool *marked = COPY_OF(model->fit.separating, model->fit.width);
    for (size_t i = 0; i < design->count; i++)
        if (marked[BIAS_COLUMN] && design->columns[i].kind == DESIGN_CATEGORY)
            blame_reference(model, &design->columns[i], marked);
    marked[BIAS_COLUMN] = false;
    char *list = list_of(model, marked, &(size_t){0});
    free(marked);
    return list;
}

static void note_aliases(const Context *context, const Model *model, const char *prefix)
{
    bool *aliased = NEW(bool, model->fit.width);
    for (size_t j = 0; j < model->fit.width; j++)
        aliased[j] = model->fit.status[j] == COEFFICIENT_ALIASED;
    size_t count;
    char *list = list_of(model, aliased, &count);
    if (count)
        context_note(context, "%sno estimate for %s: the bias and earlier columns explain %s",
                     prefix, list, count == 1 ? "it" : "them");
    free(list);
    free(aliased);
}

static void note_undetermined_errors(const Context *context, const Model *model, const char *prefix)
{
    const Fit *fit = &model->fit;
    bool *lacking = NEW(bool, fit->width);
    for (size_t number = 0; number < fit->equations * fit->width; number++)
        if (fit->status[number] == COEFFICIENT_ESTIMATED && isnan(fit->std_error[number]))
            lacking[number % fit->width] = true;
    // Absorbed levels never have one, nor has the bias beside them.
    for (size_t i = 0; i < model->count; i++) {
        const DesignColumn *source = model->coefficients[i].source;
        if (source ? is_absorbed(model->design, source) : model->design->layout.absorbs)
            lacking[model->coefficients[i].column] = false;
    }
    for (size_t j = 0; fit->shrunk && model->design->layout.absorbs && j < fit->width; j++)
        lacking[j] = lacking[j] && !fit->shrunk[j] && !fit->fitted_with_levels[j];
    size_t count;
    char *list = list_of(model, lacking, &count);
    if (count)
        context_note(
            context,
            "%sno standard error for %s: what lies within one %s has no other to differ from",
            prefix, list, fit->clusters ? "cluster" : "row");
    free(list);
    free(lacking);
}

char *terms_fitted_with_levels(const Model *model)
{
    size_t count = 0;
    char *list = model->fit.kind == FIT_SHRUNK_LEVELS
                     ? list_of(model, model->fit.fitted_with_levels, &count)
                     : NULL;
    if (count)
        return list;
    free(list);
    return NULL;
}

void note_separation(const Context *context, const Model *model, const char *prefix)
{
    const Fit *fit = &model->fit;
    if (!fit->separating)
        return;
    char *list = separating_terms(model), *others = terms_fitted_with_levels(model);
    context_note(context, "%s%s by %s, so the likelihood has no maximum; %s%s", prefix,
                 model_family(model)->separation, list, separation_remedy(fit->kind),
                 fit->has_held_terms
                     ? ", and other terms are estimated without the rows of pure levels"
                     : "");
    if (others)
        context_note(
            context,
            "%swithout the rows of pure levels there is no usable estimate for %s, so each is fitted with the shrunk levels, and may take up some of their effect",
            prefix, others);
    free(others);
    free(list);
}

void note_remarks(const Context *context, const Model *model, const char *prefix)
{
    const Fit *fit = &model->fit;
    note_aliases(context, model, prefix);
    if (fit->errors != ERRORS_CLASSICAL)
        note_undetermined_errors(context, model, prefix);
    if (!fit->converged)
        context_note(context, "%sgradient descent has not converged after %zu step%s%s", prefix,
                     fit->iterations, plural(fit->iterations),
                     fit->overshoots ? ", and some raised the loss: lower --rate, or leave it out"
                                     : "");
    if (fit->kind == FIT_LEAST_SQUARES && fit->df_residual <= 0)
        context_note(
            context,
            "%sthere are no more rows than coefficients, so the fit is exact and has no standard errors",
            prefix);
}
