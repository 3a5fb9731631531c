#include "train/train.h"

#include "base/memory.h"
#include "number/number.h"
#include "solve/solve.h"
#include "term/categories.h"
#include "train/absorbing.h"
#include "train/classes.h"
#include "train/remarks.h"

// The sums hold squares and their rounding errors, which must stay within the range of a double.
static bool check_scales(const Design *design, const Sums *sums, Error *error)
{
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (!is_dense(design, column))
            continue;
        Extent range = sums_range(sums, column->slot);
        double size = fmax(fabs(range.least), fabs(range.most));
        if (size > 1e100 || (size > 0 && size < 1e-100))
            return fail(
                error,
                "column %s reaches %s, and sizes are limited to between 1e-100 and 1e+100\n"
                "If that marks a missing value, name it with rg-design --na; else rescale the column.",
                SHOWN_STRING(column->header), SHOWN_NUMBER(size));
    }
    if (!(sums_weight(sums) > 1e-50 && sums_weight(sums) < 1e50))
        return fail(error,
                    "the weights' total is outside the limits of 1e-50 to 1e+50\nRescale them.");
    return true;
}

// Only a family of counts has these sums.
static bool check_events(const Design *design, const Sums *sums, Error *error)
{
    LikelihoodConstants constants = sums_totals(sums).constants;
    const DesignColumn *offset = design_role(design, TAG_OFFSET);
    if (offset && !isfinite(constants.exposure.hi))
        return fail(
            error,
            "%s is too large to be a logarithm\nGive an exposure as its logarithm, as in --offset 'log(years)'.",
            SHOWN_STRING(offset->header));
    if (constants.exposure.hi > 0 && constants.events.hi == 0)
        return fail(
            error,
            "the target %s is 0 in every row, so there is no rate to fit\nGive it rows with a count above 0 too.",
            SHOWN_STRING(design_target(design)->header));
    return true;
}

static bool check_references(const Design *design, Error *error)
{
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (column->kind == DESIGN_CATEGORY &&
            !check_named_reference(column->term, design_levels(design, column), error))
            return false;
    }
    return true;
}

static void start_model(Model *model, const Training *training, const FitSettings *settings,
                        const Sums *sums)
{
    const Design *design = &training->design;
    *model = (Model){.design = design, .ranges = NEW(Extent, design->layout.dense)};
    facts_init(&model->facts);
    for (size_t j = 0; j < design->layout.dense; j++)
        model->ranges[j] = sums_range(sums, j);
    model->classes = classes_in_order(design, sums, settings->positive, &model->class_count);
    CoefficientChoice choice = {.with_bias = !training->no_bias,
                                .with_references = !is_penalised(&settings->method),
                                .sums = sums};
    model->coefficients = coefficients_list(design, choice, &model->count);
}

// The table has the bias last, but it is the first to be kept of any aliases.
static void list_columns(PosedProblem *posed, const Model *model)
{
    Problem *problem = &posed->problem;
    problem->columns = posed->columns = NEW(size_t, model->count);
    problem->references = posed->references = NEW(size_t, model->count);
    if (problem->has_bias)
        posed->columns[problem->count++] = BIAS_COLUMN;
    for (size_t i = 0; i < model->count; i++) {
        const Coefficient *coefficient = &model->coefficients[i];
        if (coefficient->is_reference)
            posed->references[problem->reference_count++] = coefficient->column;
        else if (coefficient->source)
            posed->columns[problem->count++] = coefficient->column;
    }
}

// Each class gets an equal share of the total weight, and the sums are made again.
static bool balance_classes(PosedProblem *posed, const Design *design, Error *error)
{
    Problem *problem = &posed->problem;
    posed->class_weights = NEW(double, design->classes.count);
    for (size_t place = 0; place < problem->class_count; place++)
        posed->class_weights[problem->classes[place]] =
            sums_weight(problem->sums) /
            ((double)problem->class_count * class_weight(problem, place));
    problem->data.class_weight = posed->class_weights;
    problem->sums = &posed->own_sums;
    return dataset_sums(&problem->data, &posed->own_sums, error);
}

// A fit that absorbs can use levels that are kept apart, and so can a path of least squares.
static bool needs_whole_sums(const Problem *problem)
{
    bool is_on_path = problem->method.chosen != CHOSEN_NONE;
    return !problem->layout->absorbs && !(is_on_path && layout_sums_target(problem->layout));
}

bool train_pose(PosedProblem *posed, Model *model, const Training *training,
                const FitSettings *settings, const Sums *sums, Dataset data, Error *error)
{
    const Design *design = &training->design;
    start_model(model, training, settings, sums);
    *posed = (PosedProblem){
        .problem = {.layout = &design->layout,
                    .sums = sums,
                    .data = data,
                    .method = settings->method,
                    .has_bias = !training->no_bias,
                    .groups = design->groups.count,
                    .clusters = {design_cluster_count(design, 0), design_cluster_count(design, 1),
                                 design_cluster_count(design, 2)},
                    .classes = model->classes,
                    .class_count = model->class_count,
                    .equations = equations_for(model->class_count, &settings->method)}};
    posed->problem.method.errors = training->method.errors;
    list_columns(posed, model);
    if (!check_references(design, error) || !check_scales(design, sums, error) ||
        !check_events(design, sums, error))
        return false;
    if (!posed->problem.count)
        return fail(error, "with no predictor and no bias, there is nothing to fit");
    if (!fit_settings_suit(settings, &design->layout, model->class_count, error) ||
        !check_absorbing(training, error))
        return false;
    if (settings->method.balanced && !balance_classes(posed, design, error))
        return false;
    if (needs_whole_sums(&posed->problem) && sums_levels(posed->problem.sums)) {
        sums_make_whole(&posed->own_sums, posed->problem.sums);
        posed->problem.sums = &posed->own_sums;
    }
    return true;
}

void posed_problem_free(PosedProblem *posed)
{
    free(posed->columns);
    free(posed->references);
    free(posed->class_weights);
    sums_free(&posed->own_sums);
}

static const char *advice_on_separation(const Problem *problem)
{
    const Method *method = &problem->method;
    if (method->refuse_separation)
        return "Leave out --separation fail to get a finite fit, or add a penalty with --l2.";
    if (problem->class_count > 2)
        return "Add a penalty, such as --l2 0.01.";
    if (problem->layout->absorbs)
        return "Firth's fit cannot absorb categories, so leave those terms out, or add a penalty with --l2.";
    if (method->errors_by_default)
        return "Firth's fit is finite, but has no robust errors: say --firth, or leave those terms out.";
    return "A finite fit can be had, but not with --errors: leave that out, or those terms.";
}

static const char *const advice[REASONS] = {
    [REASON_NOT_CONVERGED] =
        "Some columns may be nearly collinear: centre them, drop one, or add a penalty with --l2.",
    [REASON_PENALTY_TOO_SMALL] = "Raise it, or drop one of them.",
    [REASON_DESCENT_DIVERGED] =
        "Lower --rate, or leave it out to have the columns scaled and the step chosen.",
    [REASON_LEVELS_UNLINKED] = "Leave out one of those categories, or add a penalty with --l2.",
    [REASON_DECISIVE_ROW] = "Use --errors hc1, or leave out the term that is 0 in every other row.",
    [REASON_GROUPS_INTERLEAVED] = "Sort the table by its group, or use --errors cluster.",
};

// The solver knows no names and no options, so they are added here.
bool train_solve(const Problem *problem, Model *model, Error *error)
{
    if (solve(problem, &model->fit, error))
        return true;
    Error cause = *error;
    if (cause.reason == REASON_SEPARATED) {
        char *terms = separating_terms(model);
        error_set(error, STATUS_FAILED, "%s by %s, so the likelihood has no maximum\n%s",
                  cause.message, terms, advice_on_separation(problem));
        free(terms);
    } else if (advice[cause.reason]) {
        error_set(error, STATUS_FAILED, "%s\n%s", cause.message, advice[cause.reason]);
    }
    return false;
}
