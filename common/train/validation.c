#include "train/validation.h"

#include "base/memory.h"
#include "train/choice.h"
#include "train/classes.h"
#include "train/folding.h"
#include "train/remarks.h"
#include "train/train.h"

enum { FOLDS_NOTED = 20 }; // of more, the remarks would drown all else

typedef struct {
    Model *models;
    const Training *training;
    const FitSettings *settings;
    const Folds *folds;
    const Sums *all;
    size_t iterations;                 // of all the folds so far
    size_t separated, first_separated; // how many folds' fits were, and the first of them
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

// From folds of the other folds' rows, so that the held-out ones have no say in it.
static bool choose_without(const FoldFitter *fitter, const HeldOut *held_out, FitSettings *settings,
                           Error *error)
{
    Folds folds;
    FoldSums sums = {0};
    Path path = {0};
    ChoiceRows rows = {fitter->training, training_dataset(fitter->training), &folds, &sums};
    rows.data.filter = folds_filter(held_out);
    bool ok = folding_make(&folds, fitter->training, settings, held_out, error) &&
              fold_sums_make(&sums, &folds, &rows.data, error) &&
              choose_penalty(settings, &path, &rows, error);
    free(path.points);
    fold_sums_free(&sums);
    folds_free(&folds);
    return ok;
}

static bool has_one_class(const Training *training, const Sums *sums)
{
    size_t count;
    free(classes_in_order(&training->design, sums, NULL, &count));
    return count == 1;
}

static bool solve_fold(FoldFitter *fitter, size_t fold, const Sums *others, Error *error)
{
    Model *model = &fitter->models[fold];
    HeldOut held_out = {fitter->folds, fold};
    Dataset data = training_dataset(fitter->training);
    data.filter = folds_filter(&held_out);
    FitSettings settings = *fitter->settings;
    bool chooses =
        settings.method.chosen != CHOSEN_NONE && !has_one_class(fitter->training, others);
    if (chooses && !choose_without(fitter, &held_out, &settings, error))
        return false;

    PosedProblem posed;
    bool ok = train_pose(&posed, model, fitter->training, &settings, others, data, error);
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
    if (ok && model->fit.separating) {
        if (!fitter->separated)
            fitter->first_separated = fold;
        fitter->separated++;
    }
    free(prefix);
    return ok;
}

static void note_separated_folds(const FoldFitter *fitter)
{
    if (!fitter->separated)
        return;
    size_t first = fitter->first_separated;
    char *prefix =
        fitter->separated == 1
            ? string_printf("without fold %zu: ", first + 1)
            : string_printf("in %zu of the fits, first without fold %zu: ", fitter->separated,
                            first + 1);
    note_separation(fitter->training->context, &fitter->models[first], prefix);
    free(prefix);
}

bool validation_sum_folds(FoldSums *sums, const Training *training, const Folds *folds,
                          Error *error)
{
    enum { SMALL_SUMS = 1 << 18 }; // cells, which is 4 MB a fold
    Dataset data = training_dataset(training);
    const RowLayout *layout = data.layout;
    size_t cells = triangle_start(layout->columns);
    size_t products = training->rows * triangle_start(layout->dense + layout->factor_count);
    // A pass for each fold then takes no longer than adding up the other folds' sums.
    if (layout->absorbs || (cells > SMALL_SUMS && products < 4 * cells))
        return fold_sums_make_total(sums, folds, &data, error);
    return fold_sums_make(sums, folds, &data, error);
}

bool validation_fit_folds(Model *models, const Training *training, const FitSettings *settings,
                          const Folds *folds, const FoldSums *sums, Error *error)
{
    FoldFitter fitter = {models, training, settings, folds, &sums->all};
    if (!fold_sums_leave_each_out(sums, fit_fold, &fitter, error))
        return false;
    note_separated_folds(&fitter);
    return true;
}
