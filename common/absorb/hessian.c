#include "absorb/hessian.h"

#include "base/memory.h"
#include "fit/margins.h"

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
    link_rows(link, problem, rows, pass->query.b, true);
    worker->part.loss = dd(link->loss);
    Matrix x = rows_matrix(rows, layout->dense);
    kernels->project(&x, link->residual, true, worker->part.gradient);
    gram_add_dense(worker->part.pairs, layout, rows, link->curvature, true, &worker->visit.scratch);
    if (pass->query.step)
        measure_step(problem, &pass->query, rows, link, &worker->part);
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
    level_sums_add_rows(&pass->levels, layout, rows, worker->link.curvature, !pass->doubles_suffice,
                        &worker->visit.scratch);
    return true;
}

static void release_worker(void *state)
{
    Worker *worker = state;
    buffer_free(&worker->link.memory);
    pass_free(&worker->part);
}

bool sparse_pass_run(SparsePass *pass, const double *b, const double *step, Error *error)
{
    const RowLayout *layout = pass->problem->layout;
    if (!pass->gradient) {
        pass->gradient = NEW(DoubleDouble, layout->columns);
        pass->visitor = (Visitor){pass, sizeof(Worker), sum_chunk, add_chunk, release_worker};
    }
    pass->query = (Query){.b = b, .step = step, .exact = true};
    pass_clear(&pass->totals, 1, layout->dense, layout->dense);
    memset(pass->gradient, 0, layout->columns * sizeof *pass->gradient);
    level_sums_clear(&pass->levels);
    if (!dataset_visit(&pass->problem->data, 1, &pass->visitor, error))
        return false;
    memcpy(pass->gradient, pass->totals.gradient, layout->dense * sizeof *pass->gradient);
    return true;
}

void sparse_pass_free(SparsePass *pass)
{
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
