// All the folds go down the path together, each from its fit at the penalty before.
#include "resample/path.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "path/wide_fit.h"
#include "resample/path_pass.h"

enum { RUNGS_PER_DECADE = 10 };

// Rung 0 is 1, and each is about 10^0.1 times the one below: Renard's round numbers.
static double penalty_at_rung(int rung)
{
    static const double hundredths[RUNGS_PER_DECADE] = {100, 125, 160, 200, 250,
                                                        320, 400, 500, 630, 800};
    int decade = (int)floor((double)rung / RUNGS_PER_DECADE);
    double digits = hundredths[rung - decade * RUNGS_PER_DECADE];
    // Dividing by a power of ten rounds once; multiplying by its reciprocal would do so twice.
    return decade < 2 ? digits / pow(10, 2 - decade) : digits * pow(10, decade - 2);
}

static int rung_above(double penalty)
{
    int rung = (int)floor(RUNGS_PER_DECADE * log10(penalty));
    while (penalty_at_rung(rung) < penalty)
        rung++;
    return rung;
}

// The path runs from `top` by `stride` rungs: as a rule to `usual_end`, and never past `last`.
typedef struct {
    int top, stride, usual_end, last;
} Ladder;

// Each list has an entry for each of the job's problems, which is zeroed where there is none.
typedef struct {
    const PathJob *job;
    size_t count;
    PathFit *fits;
    WideFit *wide_fits; // for a wide table, whose `fits` have only their states
    double l1, l2;
} Follower;

static void for_each_fit(Follower *follower, void (*task)(void *follower, size_t fit))
{
    enum { FEW_COLUMNS = 64 }; // then a fit takes less time than starting a thread
    size_t widest = 0;
    for (size_t i = 0; i < follower->count; i++)
        if (follower->job->problems[i])
            widest = larger(widest, follower->job->problems[i]->count *
                                        follower->job->problems[i]->equations);
    parallel_each(follower->count, widest > FEW_COLUMNS ? parallel_threads() : 1, task, follower);
}

static void start(void *context, size_t i)
{
    const Follower *follower = context;
    const PathJob *job = follower->job;
    const Problem *problem = job->problems[i];
    if (problem && job->wide)
        wide_fit_init(&follower->wide_fits[i], problem, wide_folds_held_out(job->wide, i, problem));
    else if (problem)
        path_fit_init(&follower->fits[i], problem);
}

static void aim(void *context, size_t i)
{
    const Follower *follower = context;
    if (follower->fits[i].problem)
        path_fit_aim(&follower->fits[i], follower->l1, follower->l2);
    else if (follower->wide_fits[i].problem &&
             !wide_fit_solve(&follower->wide_fits[i], follower->l1, follower->l2))
        follower->fits[i].state = PATH_FAILED;
}

static void advance(void *context, size_t i)
{
    const Follower *follower = context;
    if (follower->fits[i].problem)
        path_fit_advance(&follower->fits[i]);
}

static bool any_fit_is(const Follower *follower, PathState state)
{
    for (size_t i = 0; i < follower->count; i++)
        if (follower->fits[i].state == state)
            return true;
    return false;
}

// Leaves each fit settled or failed. False only if the rows could not be read.
static bool settle_at(Follower *follower, double penalty, Error *error)
{
    Method method = follower->job->method;
    method_set_chosen(&method, penalty);
    follower->l1 = method.l1;
    follower->l2 = method.l2;
    for_each_fit(follower, aim);
    while (any_fit_is(follower, PATH_NEEDS_SUMS)) {
        if (!path_pass(follower->job->rows, follower->fits, follower->count, error))
            return false;
        for (size_t i = 0; i < follower->count; i++) {
            PathFit *fit = &follower->fits[i];
            if (fit->state == PATH_NEEDS_SUMS && !path_fit_take_sums(fit, error))
                return false;
        }
        for_each_fit(follower, advance);
    }
    return true;
}

// It starts where every fold's coefficients are all 0.
static bool make_lasso_ladder(Follower *follower, Ladder *ladder, Error *error)
{
    const double overwhelming = 1e120; // a target is at most 1e100
    if (!settle_at(follower, overwhelming, error))
        return false;
    double entering = 0;
    for (size_t fold = 0; fold < follower->job->folds; fold++)
        entering = fmax(entering, follower->wide_fits[fold].problem
                                      ? wide_fit_entering_l1(&follower->wide_fits[fold])
                                      : path_fit_entering_l1(&follower->fits[fold]));
    int top = entering > 0 ? rung_above(entering) : 0;
    *ladder = (Ladder){top, 1, top - 4 * RUNGS_PER_DECADE, top - 10 * RUNGS_PER_DECADE};
    return true;
}

// No direction of the scaled columns curves by more than their number, so a hundred times that
// leaves at most 1% of any fit. Ridge's loss has no corners, and needs fewer points.
static Ladder ridge_ladder(const Follower *follower)
{
    size_t columns = 1;
    for (size_t fold = 0; fold < follower->job->folds; fold++)
        if (follower->job->problems[fold])
            columns = larger(columns, follower->job->problems[fold]->count);
    int top = (int)ceil(log10(100 * (double)columns)) * RUNGS_PER_DECADE;
    return (Ladder){top, 2, -4 * RUNGS_PER_DECADE, -10 * RUNGS_PER_DECADE};
}

typedef struct {
    double loss, weight; // both summed
} FoldLoss;

static FoldLoss loss_of_fold(const Follower *follower, size_t fold)
{
    const PathFit *fit = &follower->fits[fold];
    FoldLoss own = {0};
    if (follower->wide_fits[fold].problem)
        own.loss = wide_fit_held_out_loss(&follower->wide_fits[fold], &own.weight);
    if (!fit->problem)
        return own;
    if (!follower->job->scored)
        return (FoldLoss){path_fit_held_out_loss(fit), fit->held_out_weight};
    const Sums *sums = &follower->job->scored[fold];
    return (FoldLoss){path_fit_squared_error(fit, sums), sums_weight(sums)};
}

static PathPoint measure_point(const Follower *follower, double penalty)
{
    size_t folds = follower->job->folds, scored_folds = 0;
    FoldLoss *each = NEW(FoldLoss, folds), total = {0};
    for (size_t fold = 0; fold < folds; fold++) {
        each[fold] = loss_of_fold(follower, fold);
        total.loss += each[fold].loss;
        total.weight += each[fold].weight;
    }
    PathPoint point = {.penalty = penalty, .loss = total.loss / total.weight, .std_error = NAN};

    double spread = 0; // by hypot, since a squared error's square could overflow
    for (size_t fold = 0; fold < folds; fold++) {
        if (each[fold].weight == 0)
            continue;
        double difference = each[fold].loss / each[fold].weight - point.loss;
        spread = hypot(spread, sqrt(each[fold].weight / total.weight) * difference);
        scored_folds++;
    }
    free(each);
    if (scored_folds > 1)
        point.std_error = spread / sqrt((double)scored_folds - 1);
    point.nonzero = follower->wide_fits[folds].problem
                        ? wide_fit_nonzero(&follower->wide_fits[folds])
                        : path_fit_nonzero(&follower->fits[folds]);
    return point;
}

// Whether smaller penalties have stopped paying.
static bool has_gone_far_enough(const Path *path, const Ladder *ladder, int rung)
{
    enum { FEWEST_POINTS = 25 };
    const double least_gain = 1e-6; // of the loss, in a decade: far below its standard error
    const double overfitted = 1.2;  // times the least loss; from here fits only get slower
    size_t decade = (size_t)(RUNGS_PER_DECADE / ladder->stride);
    if (path->count < FEWEST_POINTS)
        return false;
    double least = path->points[path->best].loss, least_before = INFINITY;
    for (size_t i = 0; i + decade < path->count; i++)
        least_before = fmin(least_before, path->points[i].loss);
    if (least < least_before * (1 - least_gain))
        return false;
    return rung <= ladder->usual_end || path->points[path->count - 1].loss > overfitted * least;
}

static bool descend_ladder(Follower *follower, const Ladder *ladder, Path *path, Error *error)
{
    for (int rung = ladder->top; rung >= ladder->last; rung -= ladder->stride) {
        double penalty = penalty_at_rung(rung);
        if (!settle_at(follower, penalty, error))
            return false;
        if (any_fit_is(follower, PATH_FAILED)) {
            if (path->best + 1 < path->count)
                return true; // the loss has already turned upwards
            return fail(error,
                        "the fit did not converge at a penalty of %g, before the best was found\n"
                        "Some columns may be nearly collinear: drop one, or give a number, not cv.",
                        penalty);
        }
        PathPoint point = measure_point(follower, penalty);
        if (isnan(point.loss))
            return fail(error, "no held-out row can be predicted, since the other folds lack its "
                               "level or class\nLeave out a category whose levels each lie in one "
                               "fold, or give the penalty a number, not cv.");
        APPEND(path->points, path->count, point);
        if (point.loss < path->points[path->best].loss)
            path->best = path->count - 1;
        if (has_gone_far_enough(path, ladder, rung))
            break;
    }
    return true;
}

static size_t first_within_one_error(const Path *path)
{
    const PathPoint *least = &path->points[path->best];
    size_t first = 0;
    while (first < path->best && !(path->points[first].loss <= least->loss + least->std_error))
        first++;
    return first;
}

bool path_follow(Path *path, const PathJob *job, Error *error)
{
    *path = (Path){0};
    size_t count = job->folds + 1;
    Follower follower = {job, count, NEW(PathFit, count), NEW(WideFit, count)};
    for_each_fit(&follower, start);

    Ladder ladder;
    bool ok = true;
    if (job->method.chosen == CHOSEN_L1)
        ok = make_lasso_ladder(&follower, &ladder, error);
    else
        ladder = ridge_ladder(&follower);
    ok = ok && descend_ladder(&follower, &ladder, path, error);
    if (ok && job->method.within_one_error)
        path->best = first_within_one_error(path);

    for (size_t i = 0; i < follower.count; i++) {
        path_fit_free(&follower.fits[i]);
        wide_fit_free(&follower.wide_fits[i]);
    }
    free(follower.fits);
    free(follower.wide_fits);
    return ok;
}
