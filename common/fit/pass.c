#include "fit/pass.h"

#include "base/memory.h"

void pass_clear(Pass *pass, size_t equations, size_t width, size_t matrix_width)
{
    if (!pass->gradient) {
        pass->gradient = NEW(DoubleDouble, equations * width);
        pass->pairs = NEW(Triangle, pair_count(equations));
        pass->equations = equations;
        pass->width = width;
    }
    memset(pass->gradient, 0, equations * width * sizeof *pass->gradient);
    for (size_t pair = 0; pair < pair_count(equations); pair++)
        triangle_clear(&pass->pairs[pair], matrix_width);
    pass->loss = dd(0);
    pass->frequency = 0;
    pass->step = (StepEvidence){0};
    pass->decisive_rows = 0;
}

void pass_add(Pass *total, const Pass *part)
{
    dd_accumulate(&total->loss, part->loss);
    kernels->dd_add_all(part->gradient, total->gradient, part->equations * part->width);
    for (size_t pair = 0; pair < pair_count(part->equations); pair++)
        triangle_add(&total->pairs[pair], &part->pairs[pair]);
    StepEffect *effect = &total->step.effect;
    effect->least_gain = fmin(effect->least_gain, part->step.effect.least_gain);
    effect->most_gain = fmax(effect->most_gain, part->step.effect.most_gain);
    effect->change = fmax(effect->change, part->step.effect.change);
    effect->overshoot = fmax(effect->overshoot, part->step.effect.overshoot);
    effect->right += part->step.effect.right;
    total->frequency += part->frequency;
    total->step.margins += part->step.margins;
    total->step.losing_margins += part->step.losing_margins;
    total->decisive_rows += part->decisive_rows;
}

void pass_free(Pass *pass)
{
    for (size_t pair = 0; pair < pair_count(pass->equations); pair++)
        triangle_free(&pass->pairs[pair]);
    triangle_free(&pass->whole);
    free(pass->pairs);
    free(pass->gradient);
    *pass = (Pass){0};
}

void pass_balance(Pass *pass)
{
    // The first gradient is minus the sum of the others.
    memset(pass->gradient, 0, pass->width * sizeof *pass->gradient);
    for (size_t e = 1; e < pass->equations; e++)
        kernels->dd_axpy(dd(-1), pass->gradient + e * pass->width, pass->gradient, pass->width);

    // Each diagonal block is minus the sum of the others in its row.
    size_t cells = triangle_start(pass->pairs->size);
    for (size_t e = 0; e < pass->equations; e++) {
        Triangle *own = &pass->pairs[pair_number(e, e)];
        triangle_clear(own, own->size);
        for (size_t f = 0; f < pass->equations; f++) {
            const Triangle *other = &pass->pairs[pair_number(larger(e, f), smaller(e, f))];
            if (f != e)
                kernels->dd_axpy(dd(-1), other->cells, own->cells, cells);
        }
    }
}

Triangle *pass_matrix(Pass *pass)
{
    if (pass->equations == 1)
        return pass->pairs;
    size_t width = pass->width, size = pass->equations * width;
    triangle_grow(&pass->whole, size);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++) {
            const Triangle *block = &pass->pairs[pair_number(i / width, j / width)];
            *triangle_at(&pass->whole, i, j) = *triangle_at(block, i % width, j % width);
        }
    }
    return &pass->whole;
}

typedef struct {
    Visit visit;
    Link link;
    Buffer values;
    Pass part, run; // of one chunk; and of a run of them, where the visitor has runs
} Worker;

static void add_firth_terms(const Problem *problem, const CovarianceRoot *inverse, Worker *worker)
{
    const Rows *rows = &worker->visit.rows;
    Link *link = &worker->link;
    double *leverage = scratch_aligned(&worker->values, rows->stride * sizeof *leverage);
    root_variances(inverse, problem->layout, rows, leverage, &worker->visit.scratch);
    for (size_t row = 0; row < rows->count; row++)
        leverage[row] *= link->curvature[row];
    problem->layout->family->add_firth_terms(link, rows, leverage);
}

void measure_step(const Problem *problem, const Query *query, const Rows *rows, const Link *link,
                  Pass *part, Buffer *scratch)
{
    size_t stride = rows->stride, width = problem->layout->columns;
    double *change = scratch_aligned(scratch, (problem->equations + 1) * stride * sizeof *change);
    double *scale = query->certify ? change + problem->equations * stride : NULL;
    link_predictors(link->equations, rows, query->step, NULL, query->exact, change);
    if (scale) {
        memset(scale, 0, stride * sizeof *scale);
        for (size_t e = 0; e < problem->equations; e++)
            rows_add_magnitudes(problem->layout, rows, query->step + e * width, scale);
    }
    problem->layout->family->measure_step(link, rows, change, scale, &part->step);
}

// HC3 takes each residual as it would be, had its row been left out.
static void inflate_by_leverage(const Problem *problem, const CovarianceRoot *inverse,
                                Worker *worker)
{
    // Nearer to 1 than this, 1 - h has under half of its digits, and the residual no more.
    const double least_rest = 1e-8;
    const Rows *rows = &worker->visit.rows;
    Link *link = &worker->link;
    double *variance = link->spare;
    root_variances(inverse, problem->layout, rows, variance, &worker->visit.scratch);
    for (size_t row = 0; row < rows->count; row++) {
        double rest = 1 - link->curvature[row] / rows->frequency[row] * variance[row];
        if (rest < least_rest)
            worker->part.decisive_rows++;
        link->residual[row] /= rest;
    }
}

// A row that stands for n has n times the residual of each, and so n^2 times its square.
static void replace_curvatures_by_scores(const Problem *problem, const Rows *rows, Link *link)
{
    for (size_t e = 0; e < problem->equations; e++) {
        const double *residual = link->residual + e * rows->stride;
        double *square = link->curvature + e * rows->stride;
        for (size_t row = 0; row < rows->count; row++)
            square[row] = residual[row] * residual[row] / rows->frequency[row];
    }
    if (problem->equations == 1)
        return;
    link->cross_factor = link->residual;
    for (size_t row = 0; row < rows->count; row++)
        link->cross_scale[row] = 1 / rows->frequency[row];
}

static void weigh_again(const Rows *rows, double *values)
{
    for (size_t row = 0; row < rows->count; row++)
        values[row] *= rows->weight[row] / (rows->frequency[row] * rows->trials[row]);
}

// The curvature has a row's sampling weight once, and its score's variance has it twice.
static void replace_curvatures_by_variances(const Problem *problem, const Rows *rows, Link *link)
{
    for (size_t e = 0; e < problem->equations; e++)
        weigh_again(rows, link->curvature + e * rows->stride);
    if (problem->equations > 1)
        weigh_again(rows, link->cross_scale);
}

static void sum_gradient(const Problem *problem, const Query *query, Worker *worker)
{
    const Rows *rows = &worker->visit.rows;
    for (size_t e = 0; e < problem->equations; e++)
        rows_project(problem->layout, rows, worker->link.residual + e * rows->stride, query->exact,
                     worker->part.gradient + e * problem->layout->columns);
}

// The dense columns' part of the matrix. add_chunk adds the levels' part: see gram.h.
static void sum_chunk(const Passes *passes, Worker *worker)
{
    const Problem *problem = passes->problem;
    const Query *query = passes->query;
    const RowLayout *layout = problem->layout;
    const Rows *rows = &worker->visit.rows;
    Link *link = &worker->link;
    Pass *part = &worker->part;
    bool has_matrix = query->matrix != MATRIX_NONE;

    pass_clear(part, problem->equations, layout->columns, has_matrix ? layout->dense : 0);
    link_rows(link, equations_of(problem), rows, query->b, query->exact);
    part->loss = dd(link->loss);
    if (query->omitted)
        for (size_t row = 0; row < rows->count; row++)
            part->frequency += rows->frequency[row];
    if (query->matrix == MATRIX_SCORES) {
        if (query->inverse)
            inflate_by_leverage(problem, query->inverse, worker);
        replace_curvatures_by_scores(problem, rows, link);
    } else if (query->matrix == MATRIX_VARIANCES) {
        replace_curvatures_by_variances(problem, rows, link);
    } else {
        if (query->inverse)
            add_firth_terms(problem, query->inverse, worker);
        sum_gradient(problem, query, worker);
    }
    if (has_matrix)
        for (size_t e = 0; e < problem->equations; e++)
            for (size_t f = 0; f <= e; f++)
                gram_add_dense(&part->pairs[pair_number(e, f)], layout, rows,
                               link_curvatures(link, rows, e, f), query->exact,
                               &worker->visit.scratch);
    if (query->step)
        measure_step(problem, query, rows, link, part, &worker->values);
}

static void add_chunk(Pass *total, const Passes *passes, Worker *worker)
{
    const Rows *rows = &worker->visit.rows;
    pass_add(total, &worker->part);
    if (passes->query->matrix == MATRIX_NONE || !passes->problem->layout->factor_count)
        return;
    for (size_t e = 0; e < worker->part.equations; e++)
        for (size_t f = 0; f <= e; f++)
            gram_add_levels(&total->pairs[pair_number(e, f)], passes->problem->layout, rows,
                            link_curvatures(&worker->link, rows, e, f), passes->query->exact,
                            &worker->visit.scratch);
}

// Where the whole matrix is small, a thread sums a run of chunks in a copy of its own. The levels
// then wait for no turn, and their cells stay in one core's cache.
static size_t run_length_for(const Problem *problem, const Query *query)
{
    enum { RUN_LENGTH = 12, FEWEST_RUNS = 4, MOST_CELLS = 1 << 18 }; // which is 4 MiB
    const RowLayout *layout = problem->layout;
    if (query->matrix == MATRIX_NONE || !layout->factor_count || !problem->data.spool)
        return 1;
    size_t cells = pair_count(problem->equations) * triangle_start(layout->columns);
    size_t chunks = problem->data.spool->count / larger(query->thinning, 1);
    return cells <= MOST_CELLS && chunks >= FEWEST_RUNS * RUN_LENGTH ? RUN_LENGTH : 1;
}

static void work_on_chunk(void *context, void *state)
{
    const Passes *passes = context;
    Worker *worker = state;
    sum_chunk(passes, worker);
    if (passes->visitor.run_length == 1)
        return;
    size_t width = passes->problem->layout->columns;
    if (!worker->visit.worked)
        pass_clear(&worker->run, passes->problem->equations, width, width);
    add_chunk(&worker->run, passes, worker);
}

static bool merge_work(void *context, void *state, Error *error)
{
    (void)error;
    const Passes *passes = context;
    Worker *worker = state;
    if (passes->visitor.run_length == 1)
        add_chunk(passes->total, passes, worker);
    else
        pass_add(passes->total, &worker->run);
    return true;
}

static void release_worker(void *state)
{
    Worker *worker = state;
    buffer_free(&worker->link.memory);
    buffer_free(&worker->values);
    pass_free(&worker->part);
    pass_free(&worker->run);
}

void passes_init(Passes *passes, const Problem *problem)
{
    Visitor visitor = {passes, sizeof(Worker), work_on_chunk, merge_work, release_worker};
    *passes = (Passes){.problem = problem, .visitor = visitor};
}

bool passes_run(Passes *passes, const Query *query, Pass *pass, Error *error)
{
    const Problem *problem = passes->problem;
    size_t width = problem->layout->columns;
    pass_clear(pass, problem->equations, width, query->matrix == MATRIX_NONE ? 0 : width);
    passes->query = query;
    passes->total = pass;
    passes->visitor.run_length = run_length_for(problem, query);
    bool ok = problem->remote.run ? problem->remote.run(problem->remote.context, query, pass, error)
                                  : dataset_visit(&problem->data, larger(query->thinning, 1),
                                                  &passes->visitor, error);
    if (!ok)
        passes->failed = true;
    return ok;
}

void passes_free(Passes *passes)
{
    visitor_free(&passes->visitor);
}
