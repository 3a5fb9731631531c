#include "absorb/hessian.h"

#include "base/memory.h"
#include "base/parallel.h"

typedef struct {
    Visit visit;
    Link link;
    Pass part;
} Worker;

static void sum_chunk(void *context, void *state)
{
    const SparsePass *pass = context;
    const Problem *problem = pass->problem;
    const RowLayout *layout = problem->layout;
    Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    Link *link = &worker->link;

    pass_clear(&worker->part, 1, layout->dense, layout->dense);
    link_rows(link, equations_of(problem), rows, pass->query.b, pass->query.exact);
    worker->part.loss = dd(link->loss);
    Matrix x = rows_matrix(rows, layout->dense);
    kernels->project(&x, link->residual, true, worker->part.gradient);
    gram_add_dense(worker->part.pairs, layout, rows, link->curvature, pass->query.exact,
                   &worker->visit.scratch);
    if (pass->query.step)
        measure_step(problem, &pass->query, rows, link, &worker->part, &worker->visit.scratch);
}

static bool add_chunk(void *context, void *state, Error *error)
{
    (void)error;
    SparsePass *pass = context;
    const RowLayout *layout = pass->problem->layout;
    Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    pass_add(&pass->totals, &worker->part);
    rows_project_levels(layout, rows, worker->link.residual, true, pass->gradient);
    level_sums_add_rows(&pass->levels, layout, rows, worker->link.curvature, pass->query.exact,
                        &worker->visit.scratch);
    return true;
}

static void release_worker(void *state)
{
    Worker *worker = state;
    buffer_free(&worker->link.memory);
    pass_free(&worker->part);
}

static void start_pass(SparsePass *pass, Query query)
{
    const RowLayout *layout = pass->problem->layout;
    if (!pass->gradient) {
        pass->gradient = NEW(DoubleDouble, layout->columns);
        pass->visitor = (Visitor){pass, sizeof(Worker), sum_chunk, add_chunk, release_worker};
    }
    pass->query = query;
    pass_clear(&pass->totals, 1, layout->dense, layout->dense);
    memset(pass->gradient, 0, layout->columns * sizeof *pass->gradient);
    level_sums_clear(&pass->levels);
}

// The levels' sums are most of the work, and threads cannot share one set of them. So where the
// rows are many beside the levels, each share of the rows has its own. Their number depends on the
// problem alone, so that the threads' number changes no sum.
static size_t count_shares(const Problem *problem)
{
    enum { MOST_SHARES = 8, ROWS_TO_A_LEVEL = 4 }; // in a share, to be worth adding its sums
    size_t shares = sums_rows(problem->sums) / (ROWS_TO_A_LEVEL * problem->layout->columns);
    return smaller(smaller(shares, MOST_SHARES), problem->data.spool->count);
}

typedef struct RowShare {
    SparsePass part;
    size_t number;
    Error error;
    bool failed;
} RowShare;

typedef struct {
    SparsePass *whole;
    size_t count, next;
} Sharing;

static bool take_share(void *context, void *state)
{
    Sharing *sharing = context;
    ((RowShare *)state)->number = sharing->next;
    return sharing->next++ < sharing->count;
}

static void sum_share(void *context, void *state)
{
    const Sharing *sharing = context;
    const SparsePass *whole = sharing->whole;
    RowShare *share = state;
    share->part.problem = whole->problem;
    start_pass(&share->part, whole->query);
    share->failed = !dataset_visit_share(&whole->problem->data, share->number, sharing->count,
                                         &share->part.visitor, &share->error);
}

static bool add_share(void *context, void *state, Error *error)
{
    SparsePass *whole = ((Sharing *)context)->whole;
    const RowShare *share = state;
    if (share->failed) {
        *error = share->error;
        return false;
    }
    pass_add(&whole->totals, &share->part.totals);
    kernels->dd_add_all(share->part.gradient, whole->gradient, whole->problem->layout->columns);
    if (share->part.levels.columns) // a fold may have taken all of its rows
        level_sums_add(&whole->levels, &share->part.levels);
    return true;
}

static bool sum_in_shares(SparsePass *pass, size_t shares, Error *error)
{
    if (!pass->shares) {
        pass->threads = smaller(parallel_threads(), shares);
        pass->shares = NEW(RowShare, pass->threads);
    }
    Sharing sharing = {pass, shares};
    Loop loop = {&sharing,   pass->shares, sizeof(RowShare), pass->threads,
                 take_share, sum_share,    add_share};
    return parallel_run(&loop, error);
}

bool sparse_pass_run(SparsePass *pass, const double *b, const double *step, Error *error)
{
    const Problem *problem = pass->problem;
    start_pass(pass, (Query){.b = b, .step = step, .exact = !pass->doubles_suffice});
    size_t shares = count_shares(problem);
    bool ok = shares > 1 ? sum_in_shares(pass, shares, error)
                         : dataset_visit(&problem->data, 1, &pass->visitor, error);
    memcpy(pass->gradient, pass->totals.gradient, problem->layout->dense * sizeof *pass->gradient);
    return ok;
}

void sparse_pass_free(SparsePass *pass)
{
    for (size_t i = 0; i < pass->threads; i++)
        sparse_pass_free(&pass->shares[i].part);
    free(pass->shares);
    visitor_free(&pass->visitor);
    pass_free(&pass->totals);
    free(pass->gradient);
    level_sums_free(&pass->levels);
}

void sparse_pass_add_to_hessian(SparsePass *pass, size_t i, size_t j, DoubleDouble amount)
{
    if (larger(i, j) < pass->levels.dense)
        dd_accumulate(triangle_at(pass->totals.pairs, i, j), amount);
    else
        level_sums_add_product(&pass->levels, i, j, amount);
}
