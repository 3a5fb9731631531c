#include "train/validation.h"

#include "base/memory.h"
#include "term/levels.h"
#include "train/remarks.h"
#include "train/train.h"

enum {
    DEFAULT_FOLDS = 5,
    FOLDS_NOTED = 20, // of more, the remarks would drown all else
};

static bool check_enough(size_t folds, size_t units, const char *noun, Error *error)
{
    if (units >= folds)
        return true;
    return fail(error, "%zu folds need as many %s, and there %s %zu\nAsk for fewer with --folds.",
                folds, noun, units == 1 ? "is" : "are", units);
}

// Random folds take the groups in sort order, so that they do not depend on the order of the rows.
static void deal_groups(Folds *folds, const Training *training, const FoldSettings *settings)
{
    const Names *groups = &training->design.groups;
    size_t *order = levels_sorted(groups);
    if (settings->contiguous)
        for (size_t i = 0; i < groups->count; i++)
            order[i] = i;
    if (settings->seed && settings->count == groups->count)
        context_note(training->context,
                     "--seed has no effect where each group is a fold of its own");
    folds_of_groups(folds, &training->design.layout, settings, order, groups->count);
    free(order);
}

bool validation_make_folds(Folds *folds, const Training *training, FoldSettings settings,
                           size_t memory, Error *error)
{
    const RowLayout *layout = &training->design.layout;
    size_t groups = training->design.groups.count;
    *folds = (Folds){0};
    if (!settings.count)
        settings.count = layout->grouped ? larger(groups, 2) : DEFAULT_FOLDS;
    if (layout->grouped && !check_enough(settings.count, groups, "groups", error))
        return false;
    size_t fold_size = triangle_start(layout->columns) * sizeof(DoubleDouble) + sizeof(Model);
    if ((double)settings.count * (double)fold_size > (double)spool_budget(0))
        return fail(error,
                    "the sums of %zu folds would not fit in memory\nAsk for fewer with --folds.",
                    settings.count);
    if (layout->grouped) {
        deal_groups(folds, training, &settings);
        return true;
    }
    Dataset data = training_dataset(training);
    size_t rows;
    return folds_of_rows(folds, &data, &settings, memory, &rows, error) &&
           check_enough(settings.count, rows, "complete rows", error);
}

typedef struct {
    Model *models;
    const Training *training;
    const FitSettings *settings;
    const Folds *folds;
    const Sums *all;
    size_t iterations; // of all the folds so far
} FoldFitter;

static void show_iteration(void *context, size_t iteration, double mean_loss)
{
    (void)iteration;
    FoldFitter *fitter = context;
    const Context *program = fitter->training->context;
    if (program->show_iteration)
        program->show_iteration(++fitter->iterations, mean_loss);
}

static bool have_same_classes(const Model *a, const Model *b)
{
    return a->class_count == b->class_count &&
           memcmp(a->classes, b->classes, a->class_count * sizeof *a->classes) == 0;
}

static bool solve_fold(FoldFitter *fitter, size_t fold, const Sums *others, Error *error)
{
    Model *model = &fitter->models[fold];
    HeldOut held_out = {fitter->folds, fold};
    Dataset data = training_dataset(fitter->training);
    data.filter = folds_filter(&held_out);
    PosedProblem posed;
    bool ok = train_pose(&posed, model, fitter->training, fitter->settings, others, data, error);
    if (ok && model->class_count != 1) {
        if (fold && have_same_classes(model, model - 1))
            posed.problem.start = model[-1].fit.estimate;
        posed.problem.observer = (IterationObserver){show_iteration, fitter};
        ok = train_solve(&posed.problem, model, error);
    }
    posed_problem_free(&posed);
    return ok;
}

static void note_lacking_classes(const FoldFitter *fitter, const Sums *others, const char *prefix)
{
    const Names *classes = &fitter->training->design.classes;
    for (size_t code = 0; code < classes->count; code++)
        if (sums_class(others, code).weight.hi == 0 && sums_class(fitter->all, code).weight.hi > 0)
            context_note(fitter->training->context,
                         "%sno row is of the class %s, so it gets probability 0 there", prefix,
                         SHOWN(names_text(classes, code)));
}

static bool fit_fold(void *context, size_t fold, const Sums *others, Error *error)
{
    FoldFitter *fitter = context;
    const Model *model = &fitter->models[fold];
    char *prefix = string_printf("without fold %zu: ", fold + 1);
    bool ok = solve_fold(fitter, fold, others, error);
    if (ok)
        note_lacking_classes(fitter, others, prefix);
    else
        error_prefix(error, "%s", prefix);
    if (ok && model->class_count != 1 && (fold < FOLDS_NOTED || !model->fit.converged))
        note_remarks(fitter->training->context, model, prefix);
    free(prefix);
    return ok;
}

bool validation_fit_folds(Model *models, const Training *training, const FitSettings *settings,
                          const Folds *folds, const FoldSums *sums, Error *error)
{
    FoldFitter fitter = {models, training, settings, folds, &sums->all};
    return fold_sums_leave_each_out(sums, fit_fold, &fitter, error);
}
