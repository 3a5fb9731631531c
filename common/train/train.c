#include "train/train.h"

#include "base/memory.h"
#include "cli/message.h"
#include "cli/trust.h"
#include "number/number.h"
#include "term/levels.h"

static bool put_positive_last(const Layout *layout, const char *positive, size_t *classes,
                              Error *error)
{
    Buffer scratch = {0};
    size_t code = names_find(&layout->classes, label_normalised(text_of(positive), '.', &scratch));
    buffer_free(&scratch);
    if (code != classes[0] && code != classes[1])
        return fail(error, "--positive names %s, but the classes are %s and %s",
                    SHOWN_STRING(positive), SHOWN(names_text(&layout->classes, classes[0])),
                    SHOWN(names_text(&layout->classes, classes[1])));
    classes[0] += classes[1] - code;
    classes[1] = code;
    return true;
}

static bool looks_continuous(const Names *classes, const Sums *sums)
{
    bool numbers = classes->count > 2 && 2 * (double)classes->count > sums->frequency.hi &&
                   !is_trusted(GUARD_CLASSES);
    for (size_t code = 0; numbers && code < classes->count; code++)
        numbers = label_is_number(names_text(classes, code), &(double){0});
    return numbers;
}

bool train_order_classes(const Layout *layout, const Sums *sums, const char *positive,
                         size_t **classes, size_t *count, Error *error)
{
    const Names *names = &layout->classes;
    const char *target = layout_target(layout)->header;
    size_t *order = *classes = levels_sorted(names), first, second;
    *count = 0;
    for (size_t i = 0; i < names->count; i++)
        if (order[i] < sums->class_count && sums->classes[order[i]].weight.hi > 0)
            order[(*count)++] = order[i];
    if (levels_differ_in_case(names, &first, &second))
        return fail(
            error,
            "the target %s has labels that differ only in case: \"%s\" and \"%s\"\nSpell each class one way.",
            SHOWN_STRING(target), SHOWN(names_text(names, first)),
            SHOWN(names_text(names, second)));
    if (*count < 2)
        return fail(
            error,
            "the target %s has only one class, %s, so there is nothing to tell apart\nGive it rows of another class too.",
            SHOWN_STRING(target), *count ? SHOWN(names_text(names, order[0])) : "or none");
    if (looks_continuous(names, sums))
        return fail(
            error,
            "the target %s is a number with most values different, so it is no set of classes\nUse rg-linfit.",
            SHOWN_STRING(target));
    return !positive || *count > 2 || put_positive_last(layout, positive, order, error);
}

// The sums hold squares and their rounding errors, which must stay within the range of a double.
static bool check_scales(const Layout *layout, const Sums *sums, Error *error)
{
    for (const Part *part = layout->parts; part < layout->parts + layout->count; part++) {
        bool dense =
            part->kind == PART_NUMBER || (part->kind == PART_TARGET && layout->shape.linear);
        double size =
            dense ? fmax(fabs(sums->ranges[part->slot].least), fabs(sums->ranges[part->slot].most))
                  : 0;
        if (size > 1e100 || (size > 0 && size < 1e-100))
            return fail(
                error,
                "column %s reaches %s, and sizes are limited to between 1e-100 and 1e+100\n"
                "If that marks a missing value, name it with rg-design --na; else rescale the column.",
                SHOWN_STRING(part->header), SHOWN_NUMBER(size));
    }
    return (sums_weight(sums) > 1e-50 && sums_weight(sums) < 1e50) ||
           fail(error, "the weights' total is outside the limits of 1e-50 to 1e+50\nRescale them.");
}

static bool is_present(const Layout *layout, const Sums *sums, const Coefficient *coefficient)
{
    if (!coefficient->part || !is_factor(coefficient->part))
        return true;
    // The categories' own factors come first, so a category's number is its factor's too.
    size_t column = layout->shape.factors[layout_factor(layout, coefficient->part)->category]
                        .column[coefficient->level];
    return triangle_at(&sums->gram, column, BIAS_COLUMN)->hi > 0;
}

// A factor's first level is its reference. As in R, a first category stands in for an absent bias.
static void choose_columns(Problem *problem, Model *model)
{
    size_t *columns = NEW(size_t, model->layout->shape.columns), listed, count = 0;
    bool spans_bias = problem->has_bias;
    model->coefficients = layout_coefficients(model->layout, problem->has_bias, &listed);
    if (problem->has_bias)
        columns[count++] = BIAS_COLUMN;
    const Part *previous = NULL;
    for (size_t i = 0; i < listed; i++) {
        Coefficient coefficient = model->coefficients[i];
        if (!is_present(model->layout, problem->sums, &coefficient))
            continue;
        model->coefficients[model->count++] = coefficient;
        const Part *part = coefficient.part;
        if (!part)
            continue;
        bool reference = part != previous && !is_penalised(&problem->method) &&
                         (part->kind == PART_SLOPES || (part->kind == PART_CATEGORY && spans_bias));
        spans_bias |= part->kind == PART_CATEGORY;
        previous = part;
        if (!reference)
            columns[count++] = coefficient.column;
    }
    problem->columns = columns;
    problem->count = count;
}

bool train_pose(Problem *problem, Model *model, const Layout *layout, const FitSettings *settings,
                Error *error)
{
    const Sums *sums = problem->sums;
    *model = (Model){.layout = layout};
    problem->shape = problem->data.shape = &layout->shape;
    problem->method = settings->method;
    problem->has_bias = !settings->no_bias;
    problem->groups = layout->groups.count;
    if (!check_scales(layout, sums, error) ||
        (!layout->shape.linear &&
         !train_order_classes(layout, sums, settings->positive, &model->classes,
                              &model->class_count, error)))
        return false;
    problem->classes = model->classes;
    problem->class_count = model->class_count;
    model->ranges = COPY_OF(sums->ranges, layout->shape.dense);
    choose_columns(problem, model);
    if (!problem->count)
        return fail(error, "with no predictor and no bias, there is nothing to fit");
    return fit_settings_suit(settings, &layout->shape, model->class_count, error);
}

void problem_free(Problem *problem)
{
    free((size_t *)problem->columns);
    problem->columns = NULL;
}

// The names of the coefficients whose columns are marked.
static char *list_of(const Model *model, const bool *marked, size_t *count)
{
    enum { LISTED = 10 };
    Buffer list = {0};
    *count = 0;
    for (const Coefficient *coefficient = model->coefficients;
         coefficient < model->coefficients + model->count; coefficient++) {
        if (!marked[coefficient->column] || ++*count > LISTED)
            continue;
        char *name = coefficient_name(model->layout, coefficient);
        buffer_printf(&list, "%s%s", list.length ? ", " : "", SHOWN_STRING(name));
        free(name);
    }
    if (*count > LISTED)
        buffer_printf(&list, " and %zu more", *count - LISTED);
    return buffer_string(&list);
}

// Where the bias and every other level move together, it is the reference that stands apart.
static void blame_references(const Model *model, bool *marked)
{
    for (size_t first = 0, end; first < model->count; first = end) {
        const Part *part = model->coefficients[first].part;
        size_t moving = 0;
        for (end = first; end < model->count && model->coefficients[end].part == part; end++)
            moving += marked[model->coefficients[end].column];
        if (!part || part->kind != PART_CATEGORY || !marked[BIAS_COLUMN] || !moving ||
            moving + 1 != end - first)
            continue;
        for (size_t i = first; i < end; i++)
            marked[model->coefficients[i].column] ^= true;
    }
    marked[BIAS_COLUMN] = false;
}

char *separating_terms(const Model *model)
{
    bool *marked = COPY_OF(model->fit.separating, model->layout->shape.columns);
    blame_references(model, marked);
    char *list = list_of(model, marked, &(size_t){0});
    free(marked);
    return list;
}

bool train_solve(const Problem *problem, Model *model, Error *error)
{
    if ((problem->shape->linear ? fit_linear : fit_logistic)(problem, &model->fit, error))
        return true;
    if (!model->fit.separating || strcmp(model->fit.method, "firth") == 0)
        return false;
    char *terms = separating_terms(model);
    error_set(
        error, STATUS_FAILED,
        "the classes are separated by %s, so the likelihood has no maximum\n%s", terms,
        model->class_count > 2 ? "Add a penalty, such as --l2 0.01."
        : problem->method.errors
            ? "Firth's fit has one, but cannot be combined with --errors: leave that out, or those terms."
            : "Leave out --separation fail to get Firth's fit, or add a penalty with --l2.");
    free(terms);
    return false;
}

void train_note(const Model *model, const char *prefix)
{
    const Fit *fit = &model->fit;
    size_t columns = model->layout->shape.columns, count;
    bool *aliased = NEW(bool, columns);
    for (size_t j = 0; j < columns; j++)
        aliased[j] = isnan(fit->estimate[j]);
    char *list = list_of(model, aliased, &count);
    if (count)
        note("%sno estimate for %s: the bias and earlier columns explain %s", prefix, list,
             count == 1 ? "it" : "them");
    free(list);
    free(aliased);
    if (fit->separating) {
        list = separating_terms(model);
        note(
            "%sthe classes are separated by %s, so the likelihood has no maximum; this is Firth's fit",
            prefix, list);
        free(list);
    }
    if (!fit->converged)
        note("%sgradient descent has not converged after %zu step%s", prefix, fit->iterations,
             plural(fit->iterations));
    if (model->layout->shape.linear && fit->df_residual <= 0 &&
        strcmp(fit->method, "least-squares") == 0)
        note(
            "%sthere are no more rows than coefficients, so the fit is exact and has no standard errors",
            prefix);
}

void train_note_levels(const Layout *layout)
{
    size_t first, second;
    for (const Part *part = layout->parts; part < layout->parts + layout->count; part++)
        if (part->kind == PART_CATEGORY &&
            levels_look_alike(layout_levels(layout, part), &first, &second))
            note(
                "%s has levels that differ only in case or in a mark, and are kept apart: \"%s\" and \"%s\"",
                SHOWN_STRING(part->header), SHOWN(names_text(layout_levels(layout, part), first)),
                SHOWN(names_text(layout_levels(layout, part), second)));
}
