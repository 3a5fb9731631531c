#include "absorb/pure_levels.h"

#include "base/memory.h"
#include "base/spool.h"

// The weight of each class in each level's column.
typedef struct {
    const Problem *problem;
    double *positives, *negatives;
} Tally;

typedef struct {
    Visit visit;
    const double *share; // of each row that is positive
} Worker;

static void find_shares(void *context, void *state)
{
    const Problem *problem = ((const Tally *)context)->problem;
    Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    double *places = scratch_aligned(&worker->visit.scratch, rows->stride * sizeof *places);
    link_classes(problem, rows, places);
    worker->share = problem->layout->has_trials ? rows->target : places;
}

static bool add_shares(void *context, void *state, Error *error)
{
    (void)error;
    const Tally *tally = context;
    const RowLayout *layout = tally->problem->layout;
    const Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    for (size_t category = 0; category < layout->categories; category++) {
        const int32_t *codes = rows_codes(rows, category);
        for (size_t row = 0; row < rows->count; row++) {
            size_t column = layout->factors[category].column[codes[row]];
            tally->positives[column] += rows->weight[row] * worker->share[row];
            tally->negatives[column] += rows->weight[row] * (1 - worker->share[row]);
        }
    }
    return true;
}

static void mark_pure_levels(const Tally *tally, Fit *fit)
{
    fit->separating = NEW(bool, fit->width);
    for (size_t j = 0; j < fit->width; j++)
        fit->separating[j] = (tally->positives[j] > 0) != (tally->negatives[j] > 0);
}

bool find_pure_levels(Shrinkage *shrinkage, const Problem *problem, Fit *fit, Error *error)
{
    Tally tally = {problem, NEW(double, fit->width), NEW(double, fit->width)};
    Visitor visitor = {&tally, sizeof(Worker), find_shares, add_shares};
    bool ok = dataset_visit(&problem->data, 1, &visitor, error);
    visitor_free(&visitor);
    if (ok)
        shrinkage_of_weights(shrinkage, problem, tally.positives, tally.negatives);
    if (shrinkage->count)
        mark_pure_levels(&tally, fit);
    free(tally.positives);
    free(tally.negatives);
    return ok;
}

// An absorbed category has no reference while it is solved for. Its centre stands still instead.
void add_priors_to_hessian(const Shrinkage *shrinkage, SparsePass *pass)
{
    for (size_t i = 0; i < shrinkage->count; i++) {
        const LevelPrior *prior = &shrinkage->priors[i];
        size_t centre = centre_column(pass->problem->layout, i);
        for (size_t level = 0; level < prior->factor->levels; level++) {
            size_t column = prior->factor->column[level];
            DoubleDouble tie = dd(level_prior_tie(prior, level));
            sparse_pass_add_to_hessian(pass, column, column, tie);
            if (prior->factor->absorbed)
                continue;
            sparse_pass_add_to_hessian(pass, centre, centre, tie);
            sparse_pass_add_to_hessian(pass, centre, column, dd_negated(tie));
        }
    }
}
