// Fitting without each fold in turn. A fold's own sums are never subtracted from the total: the
// others' are added, so not even its rounding reaches its fit.
#include "base/memory.h"
#include "cli/progress.h"
#include "validation.h"

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// By counting where the folds are few, which is usual, and else by sorting.
static void list_by_fold(const uint32_t *fold_of, size_t rows, size_t folds, uint32_t *listed)
{
    uint64_t *keys = NEW(uint64_t, rows + 1);
    if (folds <= rows) {
        for (size_t row = 0; row < rows; row++)
            keys[fold_of[row] + 1]++;
        for (size_t fold = 1; fold < folds; fold++)
            keys[fold] += keys[fold - 1];
        for (uint32_t row = 0; row < rows; row++)
            listed[keys[fold_of[row]]++] = row;
    } else {
        for (size_t row = 0; row < rows; row++)
            keys[row] = (uint64_t)fold_of[row] << 32 | row;
        qsort(keys, rows, sizeof *keys, compare_keys);
        for (size_t row = 0; row < rows; row++)
            listed[row] = (uint32_t)keys[row];
    }
    free(keys);
}

void partition_make(Partition *partition, const Validation *validation, const Rows *rows)
{
    uint32_t *fold_of = partition->fold_of =
        scratch_aligned(&partition->lists, 2 * rows->count * sizeof *fold_of);
    uint32_t *listed = fold_of + rows->count;
    folds_of_rows(&validation->folds, rows, fold_of);
    list_by_fold(fold_of, rows->count, validation->folds.count, listed);
    partition->count = 0;
    for (size_t first = 0, end = 0; first < rows->count; first = end) {
        while (end < rows->count && fold_of[listed[end]] == fold_of[listed[first]])
            end++;
        if (partition->count == partition->made)
            APPEND(partition->pieces, partition->made, (Piece){0});
        Piece *piece = &partition->pieces[partition->count++];
        piece->fold = fold_of[listed[first]];
        piece->listed = listed + first;
        piece->rows = rows_select(&validation->training.layout.shape, rows, piece->listed,
                                  end - first, &piece->memory);
    }
}

void partition_free(Partition *partition)
{
    for (size_t i = 0; i < partition->made; i++) {
        sums_free(&partition->pieces[i].sums);
        buffer_free(&partition->pieces[i].memory);
    }
    free(partition->pieces);
    buffer_free(&partition->lists);
}

typedef struct {
    const Validation *validation;
    Sums *sums;
} Summing;

typedef struct {
    Visit visit;
    Partition partition;
} Summer;

static void begin_sums(void *context, void *state)
{
    const Validation *validation = ((Summing *)context)->validation;
    Summer *summer = state;
    partition_make(&summer->partition, validation, &summer->visit.rows);
    for (Piece *piece = summer->partition.pieces;
         piece < summer->partition.pieces + summer->partition.count; piece++)
        sums_begin(&piece->sums, &validation->training.layout.shape, &piece->rows,
                   &summer->visit.scratch);
}

static bool finish_sums(void *context, void *state, Error *error)
{
    (void)error;
    const Summing *summing = context;
    Summer *summer = state;
    for (Piece *piece = summer->partition.pieces;
         piece < summer->partition.pieces + summer->partition.count; piece++)
        sums_finish(&summing->sums[piece->fold], &piece->sums,
                    &summing->validation->training.layout.shape, &piece->rows,
                    &summer->visit.scratch);
    return true;
}

static void release_summer(void *state)
{
    partition_free(&((Summer *)state)->partition);
}

bool sum_folds(Validation *validation, Sums *sums, Error *error)
{
    Training *training = &validation->training;
    Summing summing = {validation, sums};
    Visitor visitor = {&summing, sizeof(Summer), begin_sums, finish_sums, release_summer};
    bool ok =
        dataset_visit(&(Dataset){&training->layout.shape, &training->spool}, 1, &visitor, error);
    visitor_free(&visitor);
    for (size_t fold = 0; fold < validation->folds.count; fold++)
        sums_add(&training->sums, &sums[fold]);
    return ok;
}

typedef struct {
    Validation *validation;
    const Sums *sums;
    const FitSettings *settings;
    size_t iterations;
} Fitting;

static void show_iteration(void *context, size_t iteration, double loss)
{
    (void)iteration;
    progress_iterating(++((Fitting *)context)->iterations, loss);
}

static bool solve_fold(Fitting *fitting, Problem *problem, size_t fold, Error *error)
{
    const Validation *validation = fitting->validation;
    Model *model = &validation->models[fold], *previous = fold ? model - 1 : NULL;
    if (!train_pose(problem, model, &validation->training.layout, fitting->settings, error))
        return false;
    if (model->class_count == 2 && validation->training.layout.classes.count > 2)
        return fail(error, "the other folds hold only two of the classes");
    if (previous && previous->class_count == model->class_count)
        problem->start = previous->fit.estimate;
    if (!train_solve(problem, model, error) || !scorer_accepts(&validation->scorer, model, error))
        return false;
    if (!validation->scorer.options.interval)
        root_free(&model->fit.root);
    return true;
}

static bool fit_fold(Fitting *fitting, size_t fold, const Sums *others, Error *error)
{
    enum { FOLDS_NOTED = 20 };
    Validation *validation = fitting->validation;
    Problem problem = {.sums = others,
                       .data = {.spool = &validation->training.spool,
                                .folds = &validation->folds,
                                .held_out = fold},
                       .on_iteration = show_iteration,
                       .observer = fitting};
    char *prefix = string_printf("without fold %zu: ", fold + 1);
    bool ok = solve_fold(fitting, &problem, fold, error);
    if (!ok)
        error_prefix(error, "%s", prefix);
    else if (fold < FOLDS_NOTED || !validation->models[fold].fit.converged)
        train_note(&validation->models[fold], prefix);
    free(prefix);
    problem_free(&problem);
    return ok;
}

// `outside` holds the sums of every fold not in the range. Halving takes K log K additions.
static bool fit_range(Fitting *fitting, size_t first, size_t end, const Sums *outside, Error *error)
{
    if (end - first == 1)
        return fit_fold(fitting, first, outside, error);
    const size_t bounds[] = {first, (first + end) / 2, end};
    bool ok = true;
    for (size_t half = 0; ok && half < 2; half++) {
        Sums others = {0};
        sums_add(&others, outside);
        for (size_t fold = bounds[1 - half]; fold < bounds[2 - half]; fold++)
            sums_add(&others, &fitting->sums[fold]);
        ok = fit_range(fitting, bounds[half], bounds[half + 1], &others, error);
        sums_free(&others);
    }
    return ok;
}

bool fit_folds(Validation *validation, const Sums *sums, const FitSettings *settings, Error *error)
{
    validation->models = NEW(Model, validation->folds.count);
    return fit_range(&(Fitting){validation, sums, settings}, 0, validation->folds.count, &(Sums){0},
                     error);
}
