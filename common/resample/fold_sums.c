#include "resample/fold_sums.h"

#include "base/memory.h"

typedef struct {
    const Folds *folds;
    FoldSums *sums;
    FoldAdjuster adjuster;
} SumsJob;

typedef struct {
    Visit visit;
    Partition partition;
} Worker;

static void begin_sums(void *context, void *state)
{
    const SumsJob *job = context;
    Worker *worker = state;
    partition_make(&worker->partition, job->folds, job->sums->span, &worker->visit);
    for (size_t i = 0; i < worker->partition.count; i++) {
        FoldRows *own = &worker->partition.folds[i];
        if (job->adjuster.apply)
            job->adjuster.apply(job->adjuster.context, own, &worker->visit);
        sums_begin(&own->sums, job->folds->layout, &own->rows, &worker->visit.scratch);
    }
}

static bool finish_sums(void *context, void *state, Error *error)
{
    (void)error;
    const SumsJob *job = context;
    Worker *worker = state;
    for (size_t i = 0; i < worker->partition.count; i++) {
        const FoldRows *own = &worker->partition.folds[i];
        sums_finish(&job->sums->each[own->fold], &own->sums, job->folds->layout, &own->rows,
                    &worker->visit.scratch);
    }
    return true;
}

static void release_worker(void *state)
{
    Worker *worker = state;
    partition_free(&worker->partition);
}

static bool make_sums(FoldSums *sums, const Folds *folds, FoldSpan span, const Dataset *dataset,
                      FoldAdjuster adjuster, Error *error)
{
    *sums = fold_sums_on_demand(folds, span, dataset);
    sums->each = NEW(Sums, sums->count);
    SumsJob job = {folds, sums, adjuster};
    Visitor visitor = {&job, sizeof(Worker), begin_sums, finish_sums, release_worker};
    bool ok = dataset_visit(dataset, 1, &visitor, error);
    visitor_free(&visitor);
    for (size_t fold = 0; fold < sums->count; fold++)
        sums_add(&sums->all, &sums->each[fold]);
    return ok;
}

bool fold_sums_make(FoldSums *sums, const Folds *folds, const Dataset *dataset, Error *error)
{
    return make_sums(sums, folds, every_fold(folds), dataset, (FoldAdjuster){0}, error);
}

bool fold_sums_make_span(FoldSums *sums, const Folds *folds, FoldSpan span, const Dataset *dataset,
                         Error *error)
{
    return make_sums(sums, folds, span, dataset, (FoldAdjuster){0}, error);
}

bool fold_sums_make_adjusted(FoldSums *sums, const Folds *folds, const Dataset *dataset,
                             FoldAdjuster adjuster, Error *error)
{
    return make_sums(sums, folds, every_fold(folds), dataset, adjuster, error);
}

FoldSums fold_sums_on_demand(const Folds *folds, FoldSpan span, const Dataset *dataset)
{
    return (FoldSums){.count = span_parts(span), .span = span, .folds = folds, .rows = *dataset};
}

void fold_sums_free(FoldSums *sums)
{
    if (sums->each)
        for (size_t fold = 0; fold < sums->count; fold++)
            sums_free(&sums->each[fold]);
    free(sums->each);
    sums_free(&sums->all);
    *sums = (FoldSums){0};
}

typedef struct {
    size_t first, end;
} FoldRange;

typedef struct {
    const FoldSums *sums;
    FoldVisitor *visit;
    void *context;
    Error *error;
} Walk;

// Visits the folds of `range`. All the others are in `sibling`, or are summed in `beyond`.
// Halving so takes K log K additions in all.
static bool walk_range(const Walk *walk, FoldRange range, FoldRange sibling, const Sums *beyond)
{
    Sums others = {0};
    sums_add(&others, beyond);
    bool is_future = walk->sums->folds->forward && sibling.first > range.first;
    for (size_t fold = sibling.first; !is_future && fold < sibling.end; fold++)
        sums_add(&others, &walk->sums->each[fold]);

    size_t middle = (range.first + range.end) / 2;
    FoldRange lower = {range.first, middle}, upper = {middle, range.end};
    bool ok;
    if (range.end - range.first == 1)
        ok = walk->visit(walk->context, range.first, &others, walk->error);
    else
        ok = walk_range(walk, lower, upper, &others) && walk_range(walk, upper, lower, &others);
    sums_free(&others);
    return ok;
}

static bool sum_again_without(const Walk *walk, size_t fold)
{
    HeldOut held_out = {walk->sums->folds, walk->sums->span.first + fold};
    Dataset rows = walk->sums->rows;
    rows.filter = folds_filter(&held_out);
    Sums others = {0};
    bool ok = dataset_sums(&rows, &others, walk->error) &&
              walk->visit(walk->context, fold, &others, walk->error);
    sums_free(&others);
    return ok;
}

bool fold_sums_leave_each_out(const FoldSums *sums, const Sums *beyond, FoldVisitor *visit,
                              void *context, Error *error)
{
    Walk walk = {sums, visit, context, error};
    if (sums->each)
        return walk_range(&walk, (FoldRange){0, sums->count}, (FoldRange){0},
                          beyond ? beyond : &(Sums){0});
    for (size_t fold = 0; fold < sums->count; fold++)
        if (!sum_again_without(&walk, fold))
            return false;
    return true;
}
