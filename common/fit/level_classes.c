#include "fit/level_classes.h"

#include "base/memory.h"
#include "fit/pass.h"

typedef struct {
    const Problem *problem;
    LevelClasses *tally;
} Counting;

typedef struct {
    Visit visit;
    const double *share; // of each row that is positive
} Worker;

static void find_shares(void *context, void *state)
{
    const Problem *problem = ((const Counting *)context)->problem;
    Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    double *places = scratch_aligned(&worker->visit.scratch, rows->stride * sizeof *places);
    problem->layout->family->outcome_shares(&(Link){equations_of(problem)}, rows, 1, places);
    worker->share = places;
}

static bool add_shares(void *context, void *state, Error *error)
{
    (void)error;
    const Counting *counting = context;
    const RowLayout *layout = counting->problem->layout;
    const Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    for (size_t category = 0; category < layout->categories; category++) {
        const int32_t *codes = rows_codes(rows, category);
        for (size_t row = 0; row < rows->count; row++) {
            size_t column = layout->factors[category].column[codes[row]];
            counting->tally->positives[column] += rows->weight[row] * worker->share[row];
            counting->tally->negatives[column] += rows->weight[row] * (1 - worker->share[row]);
        }
    }
    return true;
}

// The weight of one class in each column: at these log-odds, each residual is just 0 or its weight.
static bool sum_class(Passes *passes, double log_odds, double *weights, Error *error)
{
    const Problem *problem = passes->problem;
    double *b = NEW(double, problem->layout->columns);
    if (problem->has_bias) {
        b[BIAS_COLUMN] = log_odds;
    } else {
        const Factor *first = &problem->layout->factors[0];
        for (size_t level = 0; level < first->levels; level++)
            b[first->column[level]] = log_odds;
    }
    Pass pass = {0};
    bool ok = passes_run(passes, &(Query){.b = b, .exact = true}, &pass, error);
    for (size_t j = 0; j < problem->layout->columns; j++)
        weights[j] = fabs(pass.gradient[j].hi);
    pass_free(&pass);
    free(b);
    return ok;
}

// Shards can only make passes.
static bool count_on_shards(LevelClasses *tally, const Problem *problem, Error *error)
{
    const double certain = 1e4; // log-odds whose exponential is 0, whatever the offset
    double *positives = tally->positives, *negatives = tally->negatives;
    Passes passes;
    passes_init(&passes, problem);
    bool ok = sum_class(&passes, -certain, positives, error) &&
              sum_class(&passes, certain, negatives, error);
    passes_free(&passes);
    return ok;
}

bool level_classes_count(LevelClasses *tally, const Problem *problem, Error *error)
{
    size_t width = problem->layout->columns;
    level_classes_free(tally);
    tally->positives = NEW(double, width);
    tally->negatives = NEW(double, width);
    if (problem->remote.run)
        return count_on_shards(tally, problem, error);
    Counting counting = {problem, tally};
    Visitor visitor = {&counting, sizeof(Worker), find_shares, add_shares};
    bool ok = dataset_visit(&problem->data, 1, &visitor, error);
    visitor_free(&visitor);
    return ok;
}

void level_classes_free(LevelClasses *tally)
{
    free(tally->positives);
    free(tally->negatives);
    *tally = (LevelClasses){0};
}
