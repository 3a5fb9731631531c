#include "train/choice.h"

#include "base/memory.h"
#include "resample/scoring.h"
#include "train/classes.h"
#include "train/folding.h"
#include "train/train.h"

// The rows to choose from, in their folds.
typedef struct {
    const Training *training;
    Dataset data;
    const Folds *folds;
    const FoldSums *sums;
    Choice *choice;
} ChoiceRows;

// The problem without one fold, and what it points to.
typedef struct {
    SortedFold hidden;
    Sums sums;
    Model model;
    PosedProblem posed;
} Candidate;

// Each list has an entry for each fold, and then one for all the rows.
typedef struct {
    const ChoiceRows *rows;
    const FitSettings *settings;
    SortedRows sorted; // unless the sums are all that a fit needs
    WideFolds wide;    // in its place, for a wide table
    Candidate *candidates;
    const Problem **problems;
} Chooser;

static bool pose_without(void *context, size_t fold, const Sums *others, Error *error)
{
    Chooser *chooser = context;
    const Training *training = chooser->rows->training;
    Candidate *own = &chooser->candidates[fold];
    own->hidden = (SortedFold){&chooser->sorted, fold};
    sums_add(&own->sums, others);
    sums_make_room(&own->sums, &training->design.layout);
    Dataset data = chooser->wide.layout ? wide_folds_without(&chooser->wide, fold)
                                        : sorted_rows_without(&own->hidden);
    if (!train_pose(&own->posed, &own->model, training, chooser->settings, &own->sums, data, error))
        return false;
    if (own->model.class_count != 1)
        chooser->problems[fold] = &own->posed.problem;
    return true;
}

static bool pose_problems(Chooser *chooser, Error *error)
{
    const ChoiceRows *rows = chooser->rows;
    bool is_wide = rows->data.layout->is_wide;
    if (is_wide && !wide_folds_make(&chooser->wide, rows->folds, &rows->data,
                                    sums_rows(&rows->sums->all), error))
        return false;
    if (!is_wide && !layout_sums_target(rows->data.layout) &&
        !sorted_rows_make(&chooser->sorted, rows->folds, &rows->data, chooser->settings->memory,
                          error))
        return false;
    if (!fold_sums_leave_each_out(rows->sums, NULL, pose_without, chooser, error))
        return false;
    if (rows->choice->counts_nonzero)
        return pose_without(chooser, rows->folds->count, &rows->sums->all, error);
    return true;
}

// Whether the folds' own sums are those by which they are scored.
static bool scores_as_fitted(const Chooser *chooser)
{
    for (size_t fold = 0; fold < chooser->rows->folds->count; fold++)
        if (scoring_lacks_levels(chooser->problems[fold]))
            return false;
    return !chooser->rows->data.layout->weighted;
}

static bool follow_path(const Chooser *chooser, Path *path, Error *error)
{
    const ChoiceRows *rows = chooser->rows;
    PathJob job = {.problems = chooser->problems,
                   .folds = rows->folds->count,
                   .method = chooser->settings->method};
    FoldSums scored = {0};
    bool ok = true;
    if (chooser->wide.layout) {
        job.wide = &chooser->wide;
    } else if (!layout_sums_target(rows->data.layout)) {
        job.rows = &chooser->sorted;
    } else if (scores_as_fitted(chooser)) {
        job.scored = rows->sums->each;
    } else {
        ok = scoring_sums(&scored, rows->folds, &rows->data, chooser->problems, error);
        job.scored = scored.each;
    }
    ok = ok && path_follow(path, &job, error);
    fold_sums_free(&scored);
    return ok;
}

// The path's loss leaves out the rows' weights, so a design that has them follows it again.
static bool find_least_rmse(const Chooser *chooser, const Path *path, Error *error)
{
    const ChoiceRows *rows = chooser->rows;
    const RowLayout *layout = rows->data.layout;
    if (!rows->choice->finds_rmse || !layout_sums_target(layout) || layout->grouped ||
        (layout->is_wide && layout->weighted))
        return true;
    Path weighted = {0};
    PathJob job = {chooser->problems, rows->folds->count, chooser->settings->method,
                   rows->sums->each};
    bool ok = !layout->weighted || path_follow(&weighted, &job, error);
    if (layout->weighted)
        path = &weighted;
    double least = INFINITY;
    for (size_t i = 0; i < path->count; i++)
        least = fmin(least, path->points[i].loss);
    rows->choice->least_rmse = sqrt(least * sums_unit_weight(&rows->sums->all));
    free(weighted.points);
    return ok;
}

static bool choose_in_folds(FitSettings *settings, const ChoiceRows *rows, Error *error)
{
    Path *path = &rows->choice->path;
    size_t count = rows->folds->count + 1;
    Chooser chooser = {.rows = rows,
                       .settings = settings,
                       .candidates = NEW(Candidate, count),
                       .problems = NEW(const Problem *, count)};
    bool ok = pose_problems(&chooser, error) && follow_path(&chooser, path, error) &&
              find_least_rmse(&chooser, path, error);
    if (ok)
        method_set_chosen(&settings->method, path->points[path->best].penalty);

    for (size_t i = 0; i < count; i++) {
        posed_problem_free(&chooser.candidates[i].posed);
        model_free(&chooser.candidates[i].model);
        sums_free(&chooser.candidates[i].sums);
    }
    free(chooser.candidates);
    free(chooser.problems);
    sorted_rows_free(&chooser.sorted);
    wide_folds_free(&chooser.wide);
    return ok;
}

bool choose_penalty(Choice *choice, const Training *training, const Dataset *outer,
                    FitSettings *settings, Error *error)
{
    Folds folds;
    FoldSums sums = {0};
    ChoiceRows rows = {training, outer ? *outer : training_dataset(training), &folds, &sums,
                       choice};
    choice->least_rmse = NAN;
    bool ok = folding_make(&folds, training, settings, outer, error) &&
              fold_sums_make(&sums, &folds, &rows.data, error) &&
              (outer || check_classes(training, &sums.all, settings, error)) &&
              choose_in_folds(settings, &rows, error);
    choice->sums = sums.all;
    sums.all = (Sums){0};
    fold_sums_free(&sums);
    folds_free(&folds);
    return ok;
}

void choice_free(Choice *choice)
{
    free(choice->path.points);
    sums_free(&choice->sums);
}

size_t choice_row_memory(const FitSettings *settings, size_t memory)
{
    if (settings->method.chosen == CHOSEN_NONE)
        return memory;
    // The folds take a sixteenth of what the rows do, and a sorted copy as much as they.
    size_t sixteenths = settings->family->is_least_squares ? 17 : 33;
    return larger(memory / sixteenths * 16, 1);
}
