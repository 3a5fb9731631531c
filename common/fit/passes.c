// Making a pass: what each chunk of rows adds to it.
#include "base/memory.h"
#include "fit/pass.h"
#include "kernel/dot.h"

typedef struct {
    Visit visit;
    Link link;
    const double *terms; // of the gradient: for each of its rows, one for each row of the chunk
    Buffer values, slice;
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

static void measure_step(const Problem *problem, const Query *query, const Rows *rows,
                         const Link *link, Pass *part, Buffer *scratch)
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

static void replace_curvatures_by_weights(const Problem *problem, const Rows *rows, Link *link)
{
    for (size_t e = 0; e < problem->equations; e++)
        memcpy(link->curvature + e * rows->stride, rows->weight, rows->stride * sizeof(double));
    if (problem->equations == 1)
        return;
    link->cross_factor = link->curvature;
    memset(link->cross_scale, 0, rows->stride * sizeof(double));
}

static size_t gradient_rows(const Problem *problem, const Query *query)
{
    return query->is_tally ? larger(problem->class_count, 2) + 1 : problem->equations;
}

// Least squares has no outcomes, so only its rows are counted.
static const double *tally_terms(const Problem *problem, Worker *worker)
{
    const Rows *rows = &worker->visit.rows;
    const Family *family = problem->layout->family;
    size_t outcomes = worker->part.equations - 1,
           size = (outcomes + 1) * rows->stride * sizeof(double);
    double *terms = memset(scratch_aligned(&worker->values, size), 0, size);
    for (size_t outcome = 0; family->outcome_shares && outcome < outcomes; outcome++) {
        double *own = terms + outcome * rows->stride;
        family->outcome_shares(&worker->link, rows, outcome, own);
        for (size_t row = 0; row < rows->count; row++)
            own[row] *= rows->weight[row];
    }
    memcpy(terms + outcomes * rows->stride, rows->frequency, rows->stride * sizeof *terms);
    return terms;
}

// Leaves what stands for W in the link's curvatures, and returns the gradient's terms, or NULL.
static const double *find_row_terms(const Problem *problem, const Query *query, Worker *worker)
{
    const Rows *rows = &worker->visit.rows;
    Link *link = &worker->link;
    if (query->b)
        link_rows(link, equations_of(problem), rows, query->b, query->exact);
    else
        link_make_room(link, equations_of(problem), rows);
    if (query->is_tally)
        return tally_terms(problem, worker);
    switch (query->matrix) {
    case MATRIX_SCORES:
        if (query->inverse)
            inflate_by_leverage(problem, query->inverse, worker);
        replace_curvatures_by_scores(problem, rows, link);
        return NULL;
    case MATRIX_VARIANCES: replace_curvatures_by_variances(problem, rows, link); return NULL;
    case MATRIX_WEIGHTS: replace_curvatures_by_weights(problem, rows, link); return NULL;
    default:
        if (query->inverse)
            add_firth_terms(problem, query->inverse, worker);
        return link->residual;
    }
}

// Absorbed levels make a singular system, which has a solution only if the gradient is exact.
static bool has_exact_gradient(const Passes *passes)
{
    const Query *query = passes->query;
    return query->exact || (passes->problem->layout->absorbs && !query->is_tally);
}

static void add_level_gradient(Pass *total, const Passes *passes, const Worker *worker)
{
    const Rows *rows = &worker->visit.rows;
    for (size_t e = 0; worker->terms && e < total->equations; e++)
        rows_project_levels(passes->problem->layout, rows, worker->terms + e * rows->stride,
                            has_exact_gradient(passes), total->gradient + e * total->width);
}

// The part that is small enough for each chunk to have its own: see gram.h. add_chunk does the
// rest.
static void sum_chunk(const Passes *passes, Worker *worker)
{
    const Problem *problem = passes->problem;
    const Query *query = passes->query;
    const RowLayout *layout = problem->layout;
    const Rows *rows = &worker->visit.rows;
    Link *link = &worker->link;
    Pass *part = &worker->part;
    bool has_matrix = query->matrix != MATRIX_NONE;

    pass_clear(part, gradient_rows(problem, query),
               layout->absorbs ? layout->dense : layout->columns, has_matrix ? layout->dense : 0);
    worker->terms = find_row_terms(problem, query, worker);
    part->loss = dd(link->loss);
    for (size_t e = 0; query->b && !has_matrix && e < problem->equations; e++)
        part->curvature += padded_dot(link->curvature + e * rows->stride,
                                      rows_column(rows, BIAS_COLUMN), rows->count);
    Matrix x = rows_matrix(rows, query->is_tally ? BIAS_COLUMN + 1 : layout_numbers(layout));
    for (size_t e = 0; worker->terms && e < part->equations; e++)
        kernels->project(&x, worker->terms + e * rows->stride, has_exact_gradient(passes),
                         part->gradient + e * part->width);
    if (!layout->absorbs)
        add_level_gradient(part, passes, worker);
    for (size_t e = 0; has_matrix && e < problem->equations; e++)
        for (size_t f = 0; f <= e; f++)
            gram_add_dense(&part->pairs[pair_number(e, f)], layout, rows,
                           link_curvatures(link, rows, e, f), query->exact, &worker->visit.scratch);
    if (query->step)
        measure_step(problem, query, rows, link, part, &worker->values);
}

static void add_chunk(Pass *total, const Passes *passes, Worker *worker)
{
    const RowLayout *layout = passes->problem->layout;
    const Query *query = passes->query;
    const Rows *rows = &worker->visit.rows;
    Buffer *scratch = &worker->visit.scratch;
    pass_add(total, &worker->part);
    if (layout->absorbs)
        add_level_gradient(total, passes, worker);
    if (query->matrix == MATRIX_NONE || !layout->factor_count)
        return;
    if (layout->absorbs) {
        level_sums_add_rows(&total->levels, layout, rows, worker->link.curvature, query->exact,
                            scratch);
        return;
    }
    for (size_t e = 0; e < total->equations; e++)
        for (size_t f = 0; f <= e; f++)
            gram_add_levels(&total->pairs[pair_number(e, f)], layout, rows,
                            link_curvatures(&worker->link, rows, e, f), query->exact, scratch);
}

static void clear_total(Pass *total, const Problem *problem, const Query *query)
{
    const RowLayout *layout = problem->layout;
    size_t matrix_width = layout->absorbs ? layout->dense : layout->columns;
    pass_clear(total, gradient_rows(problem, query), layout->columns,
               query->matrix == MATRIX_NONE ? 0 : matrix_width);
}

// Threads cannot share the levels' sums, which are most of the work. So where a copy of them is
// cheap beside the rows, a thread sums a run of chunks in its own. The length depends on the
// problem alone, so that the number of threads changes no sum.
static size_t run_length_for(const Problem *problem, const Query *query)
{
    enum { RUN_LENGTH = 12, FEWEST_RUNS = 4, MOST_CELLS = 1 << 18 }; // which is 4 MiB
    enum { MOST_RUNS = 8, ROWS_TO_A_LEVEL = 4 };                     // where levels are absorbed
    const RowLayout *layout = problem->layout;
    if (!layout->factor_count || !problem->data.spool)
        return 1;
    size_t chunks = problem->data.spool->count / larger(query->thinning, 1);
    if (layout->absorbs) {
        size_t runs =
            smaller(sums_rows(problem->sums) / (ROWS_TO_A_LEVEL * layout->columns), MOST_RUNS);
        return runs > 1 && chunks > 1 ? round_up(chunks, runs) / runs : 1;
    }
    size_t cells = pair_count(problem->equations) * triangle_start(layout->columns);
    bool pays =
        query->matrix != MATRIX_NONE && cells <= MOST_CELLS && chunks >= FEWEST_RUNS * RUN_LENGTH;
    return pays ? RUN_LENGTH : 1;
}

// Each equation has several arrays as long as the rows, so with many a chunk is taken in slices.
static size_t slice_length(const Problem *problem)
{
    enum { MANY_EQUATIONS = 16, MOST_ENTRIES = 1 << 16 };
    return problem->equations >= MANY_EQUATIONS ? MOST_ENTRIES / problem->equations : SIZE_MAX;
}

static bool sums_in_runs(const Passes *passes)
{
    return passes->visitor.run_length > 1 || slice_length(passes->problem) != SIZE_MAX;
}

static void work_on_chunk(void *context, void *state)
{
    const Passes *passes = context;
    Worker *worker = state;
    if (!sums_in_runs(passes)) {
        sum_chunk(passes, worker);
        return;
    }
    if (!worker->visit.worked)
        clear_total(&worker->run, passes->problem, passes->query);
    const Rows whole = worker->visit.rows;
    size_t length = smaller(slice_length(passes->problem), whole.count);
    for (size_t first = 0; first < whole.count; first += length) {
        if (length < whole.count)
            worker->visit.rows = rows_slice(passes->problem->data.layout, &whole, first,
                                            smaller(length, whole.count - first), &worker->slice);
        sum_chunk(passes, worker);
        add_chunk(&worker->run, passes, worker);
    }
}

static bool merge_work(void *context, void *state, Error *error)
{
    (void)error;
    const Passes *passes = context;
    Worker *worker = state;
    if (sums_in_runs(passes))
        pass_add(passes->total, &worker->run);
    else
        add_chunk(passes->total, passes, worker);
    return true;
}

static void release_worker(void *state)
{
    Worker *worker = state;
    buffer_free(&worker->link.memory);
    buffer_free(&worker->values);
    buffer_free(&worker->slice);
    pass_free(&worker->part);
    pass_free(&worker->run);
}

void passes_init(Passes *passes, const Problem *problem)
{
    Visitor visitor = {passes, sizeof(Worker), work_on_chunk, merge_work, release_worker};
    *passes = (Passes){.problem = problem, .visitor = visitor};
}

bool passes_run(Passes *passes, const Query *asked, Pass *pass, Error *error)
{
    const Problem *problem = passes->problem;
    Query query = *asked;
    Dataset data = problem->data;
    if (query.level_weight)
        data.level_weight = query.level_weight;
    query.level_weight = data.level_weight;

    clear_total(pass, problem, &query);
    passes->query = &query;
    passes->total = pass;
    passes->visitor.run_length = run_length_for(problem, &query);
    bool ok = problem->remote.run
                  ? problem->remote.run(problem->remote.context, &query, pass, error)
                  : dataset_visit(&data, larger(query.thinning, 1), &passes->visitor, error);
    passes->query = NULL;
    if (!ok)
        passes->failed = true;
    return ok;
}

void passes_free(Passes *passes)
{
    visitor_free(&passes->visitor);
}

bool pass_once(const Problem *problem, const Query *query, Pass *pass, Error *error)
{
    Passes passes;
    passes_init(&passes, problem);
    bool ok = passes_run(&passes, query, pass, error);
    passes_free(&passes);
    return ok;
}
