#include "train/validation.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "resample/fold_sums.h"
#include "train/choice.h"
#include "train/classes.h"
#include "train/folding.h"
#include "train/refit.h"
#include "train/remarks.h"
#include "train/train.h"

// Of each kind of note on the fits, only the first is said.
typedef struct {
    const char *format;
    char *message;
    size_t first_fold, last_fold, fits;
} FoldNote;

typedef struct {
    const CrossValidation *job;
    const Sums *all;
    size_t fold;       // that is being fitted
    size_t iterations; // of all the folds so far
    FoldNote *notes;
    size_t note_count;

    // Where the folds share a design.
    const Folds *fitted; // the folds of its rows
    size_t batch_size;
    FoldSpan span; // of the present batch
    Model *models;
} Validator;

static void hold_note(void *holder, const char *format, const char *message)
{
    Validator *own = holder;
    for (FoldNote *note = own->notes; note < own->notes + own->note_count; note++) {
        if (note->format == format) {
            note->fits += note->last_fold == own->fold ? 0 : 1;
            note->last_fold = own->fold;
            return;
        }
    }
    APPEND(own->notes, own->note_count,
           (FoldNote){format, text_copy(text_of(message)), own->fold, own->fold, 1});
}

static void say_notes(const Validator *own)
{
    const CrossValidation *job = own->job;
    for (const FoldNote *note = own->notes; note < own->notes + own->note_count; note++) {
        size_t first = fold_number(job->folds, note->first_fold);
        if (note->fits == 1)
            context_note(job->notes, "without fold %zu: %s", first, note->message);
        else
            context_note(job->notes, "in %zu of the fits, first without fold %zu: %s", note->fits,
                         first, note->message);
    }
}

static void note_fit(Validator *own, const Model *model, const Sums *sums)
{
    Context context = *own->job->notes;
    context.hold_note = hold_note;
    context.holder = own;
    const Names *classes = &model->design->classes;
    ShortList lacking = {0};
    for (size_t code = 0; code < classes->count; code++)
        if (sums_class(sums, code).weight.hi == 0 && sums_class(own->all, code).weight.hi > 0)
            short_list_add(&lacking, names_text(classes, code));
    if (lacking.count)
        context_note(&context, "no row is of the class %s, so it gets probability 0 there",
                     short_list_finish(&lacking));
    short_list_free(&lacking);
    if (model->class_count == 1 || !context.note)
        return;
    note_remarks(&context, model, "");
    note_separation(&context, model, "");
}

static void show_iteration(void *context, size_t iteration, double mean_loss)
{
    (void)iteration;
    Validator *own = context;
    const Context *program = own->job->training->context;
    if (program->show_iteration)
        program->show_iteration(++own->iterations, mean_loss);
}

// One fold's training rows.
typedef struct {
    const Training *training;
    Dataset data;
    const Sums *sums;
    const Model *neighbour; // another fold's, of the same design; or NULL
} FoldRowsToFit;

static bool has_one_class(const FoldRowsToFit *rows)
{
    size_t count;
    free(classes_in_order(&rows->training->design, rows->sums, NULL, &count));
    return count == 1;
}

static bool have_same_classes(const Model *a, const Model *b)
{
    return a->class_count == b->class_count &&
           memcmp(a->classes, b->classes, a->class_count * sizeof *a->classes) == 0;
}

static bool solve_fold(Validator *own, const FoldRowsToFit *rows, Model *model, Error *error)
{
    const CrossValidation *job = own->job;
    FitSettings settings = *job->settings;
    PosedProblem posed;
    FoldFit fit = {{job->folds, own->fold}, &settings, NAN, &posed.problem, model};
    if (settings.method.chosen != CHOSEN_NONE && !has_one_class(rows)) {
        // From folds of the training rows, so that the held-out ones have no say in it.
        Choice choice = {.finds_rmse = job->finish_fit != NULL};
        bool is_chosen = choose_penalty(&choice, rows->training, &rows->data, &settings, error);
        fit.least_rmse = choice.least_rmse;
        choice_free(&choice);
        if (!is_chosen)
            return false;
    }
    bool ok = train_pose(&posed, model, rows->training, &settings, rows->sums, rows->data, error);
    if (ok && model->class_count != 1) {
        if (settings.method.without_errors)
            posed.problem.method.errors = ERRORS_CLASSICAL;
        if (rows->neighbour && have_same_classes(model, rows->neighbour))
            posed.problem.start = rows->neighbour->fit.estimate;
        posed.problem.observer = (IterationObserver){show_iteration, own};
        ok = train_solve(&posed.problem, model, error);
        if (ok && job->finish_fit)
            job->finish_fit(job->context, &fit);
    }
    posed_problem_free(&posed);
    return ok;
}

static bool fail_in_fold(const Validator *own, Error *error)
{
    error_prefix(error, "without fold %zu: ", fold_number(own->job->folds, own->fold));
    return false;
}

// The earliest rows may all be incomplete, as where a lag has not yet begun.
static bool fit_fold(Validator *own, const FoldRowsToFit *rows, Model *model, Error *error)
{
    if (!sums_rows(rows->sums) && own->job->folds->forward)
        return true;
    if (!sums_rows(rows->sums))
        error_set(
            error, STATUS_FAILED,
            "no complete row is left to fit\nLeave out the predictor that only this fold has.");
    if (!sums_rows(rows->sums) || !solve_fold(own, rows, model, error))
        return fail_in_fold(own, error);
    note_fit(own, model, rows->sums);
    return true;
}

static bool start(Validator *own, const Sums *all, Error *error)
{
    own->all = all;
    return !own->job->start || own->job->start(own->job->context, all, error);
}

// Folds that learn

static bool refit_fold(Validator *own, const Refit *refit, Error *error)
{
    const CrossValidation *job = own->job;
    RefitFold fold;
    Model model = {0};
    bool ok = refit_load(&fold, refit, &(HeldOut){job->folds, own->fold}, job->settings, error) ||
              fail_in_fold(own, error);
    const Training *training = &fold.training;
    FoldRowsToFit rows = {training, training_dataset(training), &training->sums};
    FoldBatch batch = {{own->fold, own->fold + 1, 1},
                       &model,
                       {&training->design.layout, &fold.held_rows},
                       &fold.held_folds};
    ok = ok && fit_fold(own, &rows, &model, error) && job->take(job->context, &batch, error);
    model_free(&model);
    refit_fold_free(&fold);
    return ok;
}

static bool refit_each_fold(Validator *own, Error *error)
{
    const CrossValidation *job = own->job;
    Refit refit;
    bool ok = refit_open(&refit, job->training, error) && start(own, &job->training->sums, error);
    for (own->fold = job->folds->forward ? 1 : 0; ok && own->fold < job->folds->count; own->fold++)
        ok = refit_fold(own, &refit, error);
    refit_free(&refit);
    return ok;
}

// Folds that share a design

static bool fit_from_sums(void *context, size_t place, const Sums *others, Error *error)
{
    Validator *own = context;
    own->fold = own->span.first + place;
    HeldOut held_out = {own->fitted, own->fold};
    const Training *training = own->job->training;
    FoldRowsToFit rows = {training, training_dataset(training), others,
                          place && own->models[place - 1].design ? &own->models[place - 1] : NULL};
    rows.data.filter = folds_filter(&held_out);
    return fit_fold(own, &rows, &own->models[place], error);
}

static bool fit_batch(Validator *own, const FoldSums *sums, const Sums *beyond, Error *error)
{
    own->span = sums->span;
    own->models = NEW(Model, sums->count);
    FoldBatch batch = {sums->span, own->models, sums->rows, own->fitted};
    bool ok = fold_sums_leave_each_out(sums, beyond, fit_from_sums, own, error) &&
              own->job->take(own->job->context, &batch, error);
    for (size_t i = 0; i < sums->count; i++)
        model_free(&own->models[i]);
    free(own->models);
    return ok;
}

static FoldSpan span_of_batch(const Validator *own, size_t batch)
{
    size_t first = batch * own->batch_size;
    return (FoldSpan){first, smaller(first + own->batch_size, own->fitted->count), 1};
}

static bool sum_and_fit_batch(void *context, size_t batch, const Sums *beyond, Error *error)
{
    Validator *own = context;
    Dataset data = training_dataset(own->job->training);
    FoldSums sums;
    bool ok = fold_sums_make_span(&sums, own->fitted, span_of_batch(own, batch), &data, error) &&
              fit_batch(own, &sums, beyond, error);
    fold_sums_free(&sums);
    return ok;
}

// If the folds are too many for one batch, each batch is first summed as if it were one fold.
static bool fit_from_fold_sums(Validator *own, Error *error)
{
    size_t count = own->fitted->count;
    bool has_batches = count > own->batch_size;
    Dataset data = training_dataset(own->job->training);
    FoldSums sums;
    FoldSpan span = {0, count, has_batches ? own->batch_size : 1};
    bool ok = fold_sums_make_span(&sums, own->fitted, span, &data, error) &&
              start(own, &sums.all, error) &&
              (has_batches ? fold_sums_leave_each_out(&sums, NULL, sum_and_fit_batch, own, error)
                           : fit_batch(own, &sums, NULL, error));
    own->all = NULL;
    fold_sums_free(&sums);
    return ok;
}

static bool fit_from_rows(Validator *own, Error *error)
{
    Dataset data = training_dataset(own->job->training);
    Sums all = {0};
    bool ok = dataset_sums(&data, &all, error) && start(own, &all, error);
    for (size_t batch = 0; ok && batch * own->batch_size < own->fitted->count; batch++) {
        FoldSums sums = fold_sums_on_demand(own->fitted, span_of_batch(own, batch), &data);
        ok = fit_batch(own, &sums, NULL, error);
    }
    own->all = NULL;
    sums_free(&all);
    return ok;
}

// Whether a pass for each fold takes no longer than adding up the other folds' sums.
static bool sums_outweigh_rows(const Training *training)
{
    enum { SMALL_SUMS = 1 << 18 }; // cells, which is 4 MB a fold
    const RowLayout *layout = &training->design.layout;
    size_t cells = triangle_start(layout->columns);
    size_t products = training->rows * triangle_start(layout->dense + layout->factor_count);
    return layout->absorbs || (!layout->is_wide && cells > SMALL_SUMS && products < 4 * cells);
}

static bool fit_shared_design(Validator *own, Error *error)
{
    const CrossValidation *job = own->job;
    const Training *training = job->training;
    // With fewer in a batch, the batches' own sums would outnumber the folds'. With more than the
    // most, fresh memory costs more than a pass over the rows.
    enum { MOST_IN_A_BATCH = 4096 };
    double fewest = ceil(sqrt((double)job->folds->count));
    double affordable = fmin((double)job->memory / folding_fold_size(training), MOST_IN_A_BATCH);
    own->batch_size = (size_t)fmax(affordable, fewest);
    Folds fitted = {0};
    bool lacks_rows = training->dropped || training->zero_weight;
    own->fitted = lacks_rows ? &fitted : job->folds;
    bool ok = !lacks_rows ||
              folds_of_fitted_rows(&fitted, job->folds, &training->enrolment.roster, error);
    ok = ok && (sums_outweigh_rows(training) ? fit_from_rows(own, error)
                                             : fit_from_fold_sums(own, error));
    own->fitted = NULL;
    folds_free(&fitted);
    return ok;
}

bool cross_validate(const CrossValidation *job, Error *error)
{
    Validator own = {job};
    bool ok = design_learns(&job->training->design) ? refit_each_fold(&own, error)
                                                    : fit_shared_design(&own, error);
    if (ok)
        say_notes(&own);
    for (size_t i = 0; i < own.note_count; i++)
        free(own.notes[i].message);
    free(own.notes);
    return ok;
}
