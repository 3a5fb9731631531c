#include "train/held_out.h"

#include "base/memory.h"
#include "resample/fold_sums.h"
#include "solve/solve.h"
#include "term/categories.h"
#include "train/folding.h"
#include "train/train.h"
#include "train/validation.h"

bool held_out_is_wanted(const Training *training)
{
    const Design *design = &training->design;
    const DesignColumn *group = design_role(design, TAG_GROUP);
    if (!group || training->is_shard || !layout_sums_target(&design->layout))
        return false;
    for (const DesignColumn *at = design->columns; at < design->columns + design->count; at++) {
        if (at->kind != DESIGN_CATEGORY)
            continue;
        if (category_asks_absorbing(at->term) ||
            (term_is_plain_category(at->term) && term_equal(at->term->arguments[0], group->term)))
            return false;
    }
    return true;
}

void held_out_note_failure(const Context *context, const Error *cause)
{
    context_note(context, "the model has no held_out_rmse: %.*s",
                 (int)strcspn(cause->message, "\n"), cause->message);
}

// Of held-out rows, with their weights and counts. No order of the folds may change the total.
typedef struct {
    DoubleDouble squares;
    double rows;
} Tally;

typedef struct {
    Tally predicted;
    Tally lost; // the rest, as if each coefficient that the model lacks were 0
} Errors;

static void tally_add_all(Tally *total, Tally part)
{
    dd_accumulate(&total->squares, part.squares);
    total->rows += part.rows;
}

static void add_errors(Errors *errors, const Model *model, const Rows *rows, Buffer *scratch)
{
    const RowLayout *layout = &model->design->layout;
    Buffer memory = {0};
    double *fitted = scratch_aligned(&memory, 2 * rows->stride * sizeof *fitted);
    double *predicted = fitted + rows->stride;
    rows_combine(layout, rows, model->fit.estimate, NULL, true, fitted);
    memcpy(predicted, fitted, rows->stride * sizeof *fitted);
    for (size_t category = 0; category < layout->categories; category++) {
        const uint32_t *column = layout->factors[category].column;
        for (size_t row = 0; row < rows->count; row++)
            if (model->fit.status[column[rows_codes(rows, category)[row]]] == COEFFICIENT_ABSENT)
                predicted[row] = NAN;
    }
    alias_test_blank(&model->fit.aliases, layout, rows, predicted, scratch);
    for (size_t row = 0; row < rows->count; row++) {
        double residual = rows->target[row] - fitted[row];
        tally_add_all(isnan(predicted[row]) ? &errors->lost : &errors->predicted,
                      (Tally){dd(rows->weight[row] * residual * residual), rows->frequency[row]});
    }
    buffer_free(&memory);
}

// From the sums that were made in the fit's own pass

typedef struct {
    const Training *training;
    const FitSettings *settings;
    Errors of_kept_rows;
    Tally of_sums;
} SumsJob;

static bool add_kept_rows(SumsJob *job, const Model *model, size_t fold, Error *error)
{
    const GroupSums *sums = job->training->group_sums;
    Buffer loaded = {0}, unpacked = {0}, scratch = {0};
    bool ok = true;
    for (size_t chunk = 0; ok && chunk < sums->kept.count; chunk++) {
        KeptFold kept = sums->kept_folds[chunk];
        if ((sums->are_many ? kept.of_label : kept.of_group) != fold)
            continue;
        void *bytes = spool_get(&sums->kept, chunk, &loaded, error);
        ok = bytes != NULL;
        if (ok) {
            Rows rows = rows_unpack(&model->design->layout, bytes, &unpacked);
            add_errors(&job->of_kept_rows, model, &rows, &scratch);
        }
    }
    buffer_free(&loaded);
    buffer_free(&unpacked);
    buffer_free(&scratch);
    return ok;
}

static double residual_squares(const Model *model, const Sums *sums)
{
    const RowLayout *layout = &model->design->layout;
    DoubleDouble *b = NEW(DoubleDouble, 2 * layout->columns);
    for (size_t j = 0; j < layout->columns; j++)
        b[j] = dd(model->fit.estimate[j]);
    double squares = sums_residual_squares(sums, layout, b, b + layout->columns);
    free(b);
    return squares;
}

static bool score_fold(void *context, size_t fold, const Sums *others, Error *error)
{
    SumsJob *job = context;
    const Sums *own = &job->training->group_sums->each[fold];
    if (!sums_rows(own) || !sums_rows(others))
        return true;
    PosedProblem posed;
    Model model;
    Dataset no_rows = {&job->training->design.layout};
    bool ok = train_pose(&posed, &model, job->training, job->settings, others, no_rows, error);
    posed.problem.method.errors = ERRORS_CLASSICAL;
    ok =
        ok && train_solve(&posed.problem, &model, error) && add_kept_rows(job, &model, fold, error);
    if (ok)
        tally_add_all(&job->of_sums,
                      (Tally){dd(residual_squares(&model, own)), sums_frequency(own)});
    posed_problem_free(&posed);
    model_free(&model);
    return ok;
}

static bool errors_from_sums(Errors *errors, const Training *training, const FitSettings *settings,
                             Error *error)
{
    GroupSums *sums = training->group_sums;
    SumsJob job = {training, settings};
    FoldSums folds = {sums->each, MOST_GROUP_FOLDS, .folds = &(Folds){0}};
    if (!sums->is_abandoned && !fold_sums_leave_each_out(&folds, NULL, score_fold, &job, error))
        return false;
    *errors = job.of_kept_rows;
    if (sums->lacks_rows)
        errors->predicted = (Tally){dd_subtract(job.of_sums.squares, errors->lost.squares),
                                    job.of_sums.rows - errors->lost.rows};
    return true;
}

// From a cross-validation

typedef struct {
    const FoldBatch *batch;
    Errors *errors;
} RowsJob;

typedef struct {
    Visit visit;
    Partition partition;
    Errors errors;
} Worker;

static void score_chunk(void *context, void *state)
{
    const FoldBatch *batch = ((RowsJob *)context)->batch;
    Worker *worker = state;
    Partition *partition = &worker->partition;
    partition_make(partition, batch->folds, batch->span, &worker->visit);
    worker->errors = (Errors){0};
    for (const FoldRows *own = partition->folds; own < partition->folds + partition->count; own++)
        add_errors(&worker->errors, &batch->models[own->fold], &own->rows, &worker->visit.scratch);
}

static bool add_chunk(void *context, void *state, Error *error)
{
    (void)error;
    Errors *total = ((RowsJob *)context)->errors;
    const Worker *worker = state;
    tally_add_all(&total->predicted, worker->errors.predicted);
    tally_add_all(&total->lost, worker->errors.lost);
    return true;
}

static void release_worker(void *state)
{
    partition_free(&((Worker *)state)->partition);
}

static bool score_batch(void *context, const FoldBatch *batch, Error *error)
{
    RowsJob job = {batch, context};
    Visitor visitor = {&job, sizeof(Worker), score_chunk, add_chunk, release_worker};
    bool ok = dataset_visit(&batch->rows, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}

static bool errors_from_rows(Errors *errors, const HeldOutBasis *basis, const FitSettings *settings,
                             Error *error)
{
    Folds folds;
    CrossValidation job = {basis->training,
                           settings,
                           &folds,
                           spool_budget(settings->memory),
                           .notes = &(Context){0},
                           .take = score_batch,
                           .context = errors};
    bool ok = folding_by_labels(&folds, basis->training, settings, basis->outer, error) &&
              (folds.count < 2 || cross_validate(&job, error));
    folds_free(&folds);
    return ok;
}

static double error_on_new_group(const HeldOutBasis *basis)
{
    const Training *training = basis->training;
    FitSettings settings = *basis->settings;
    settings.method.without_errors = true;
    Errors errors = {0};
    Error cause;
    bool ok = true;
    if (training->group_sums)
        ok = errors_from_sums(&errors, training, &settings, &cause);
    else if (training->enrolment.roster.count && held_out_is_wanted(training))
        ok = errors_from_rows(&errors, basis, &settings, &cause);
    if (!ok && !basis->outer)
        held_out_note_failure(training->context, &cause);
    if (!ok || errors.predicted.rows <= 0 || errors.predicted.rows < errors.lost.rows)
        return NAN;
    return sqrt(fmax(errors.predicted.squares.hi, 0) / errors.predicted.rows);
}

void held_out_describe(Model *model, const Problem *problem, const HeldOutBasis *basis)
{
    if (!layout_sums_target(problem->layout) || problem->layout->absorbs)
        return;
    Facts *facts = &model->facts;
    facts->held_out_rmse = model->design->group ? error_on_new_group(basis) : basis->least_rmse;
    if (!isnan(facts->held_out_rmse))
        facts->held_out_df = model->fit.kind == FIT_LEAST_SQUARES
                                 ? model->fit.df_residual
                                 : solve_for_leverages(problem, &model->fit);
}
