#include "fit/pass.h"

#include "base/memory.h"

void pass_clear(Pass *pass, size_t equations, size_t width, size_t hessian_width)
{
    if (!pass->gradient) {
        pass->gradient = NEW(Wide, equations * width);
        pass->pairs = NEW(Triangle, triangle_start(equations));
        pass->equations = equations;
        pass->width = width;
    }
    memset(pass->gradient, 0, equations * width * sizeof *pass->gradient);
    for (size_t pair = 0; pair < triangle_start(equations); pair++)
        triangle_clear(&pass->pairs[pair], hessian_width);
    pass->loss = wide(0);
    pass->effect = (StepEffect){0};
    pass->contests = pass->losers = 0;
}

void pass_add(Pass *total, const Pass *part)
{
    wide_accumulate(&total->loss, part->loss);
    kernels->wide_add_all(part->gradient, total->gradient, part->equations * part->width);
    for (size_t pair = 0; pair < triangle_start(part->equations); pair++)
        triangle_add(&total->pairs[pair], &part->pairs[pair]);
    StepEffect *effect = &total->effect;
    effect->least_gain = fmin(effect->least_gain, part->effect.least_gain);
    effect->most_gain = fmax(effect->most_gain, part->effect.most_gain);
    effect->change = fmax(effect->change, part->effect.change);
    effect->overshoot = fmax(effect->overshoot, part->effect.overshoot);
    effect->right += part->effect.right;
    total->contests += part->contests;
    total->losers += part->losers;
}

void pass_balance(Pass *pass)
{
    size_t cells = triangle_start(pass->pairs->size);
    memset(pass->gradient, 0, pass->width * sizeof *pass->gradient);
    for (size_t e = 0; e < pass->equations; e++) {
        Triangle *own = &pass->pairs[pair_number(e, e)];
        triangle_clear(own, own->size);
        for (size_t f = 0; f < pass->equations; f++)
            if (f != e)
                kernels->wide_axpy(wide(-1),
                                   pass->pairs[pair_number(larger(e, f), smaller(e, f))].cells,
                                   own->cells, cells);
        if (e)
            kernels->wide_axpy(wide(-1), pass->gradient + e * pass->width, pass->gradient,
                               pass->width);
    }
}

const Triangle *pass_hessian(Pass *pass)
{
    if (pass->equations == 1)
        return pass->pairs;
    join_pairs(&pass->whole, pass->pairs, pass->equations, pass->width);
    return &pass->whole;
}

void pass_free(Pass *pass)
{
    for (size_t pair = 0; pair < triangle_start(pass->equations); pair++)
        triangle_free(&pass->pairs[pair]);
    triangle_free(&pass->whole);
    free(pass->pairs);
    free(pass->gradient);
    *pass = (Pass){0};
}

typedef struct {
    Visit visit;
    Link link;
    Pass part;
} Worker;

// Each row's own class's value less that of class `rival`.
static void margins_over(const Problem *problem, const Rows *rows, const double *own, size_t rival,
                         const double *values, double *out)
{
    size_t first = problem->class_count - equation_count(problem), stride = rows->stride;
    for (size_t row = 0; row < stride; row++) {
        size_t k = (size_t)(int)own[row];
        out[row] = (k < first ? 0 : values[(k - first) * stride + row]) -
                   (rival < first ? 0 : values[(rival - first) * stride + row]);
    }
}

// How large each row's change could have been, had none of its parts cancelled.
static void uncancelled_changes(const Problem *problem, const Rows *rows, const double *step,
                                double *out)
{
    const Shape *shape = problem->shape;
    memset(out, 0, rows->stride * sizeof *out);
    for (size_t e = 0; e < equation_count(problem); e++, step += shape->columns) {
        for (size_t j = 0; j < shape->dense; j++)
            for (size_t row = 0; step[j] != 0 && row < rows->count; row++)
                out[row] += fabs(step[j] * rows_column(rows, j)[row]);
        for (const Factor *factor = shape->factors; factor < shape->factors + shape->factor_count;
             factor++)
            for (size_t row = 0; row < rows->count; row++)
                out[row] += fabs(step[factor->column[rows_codes(rows, factor->category)[row]]] *
                                 rows_column(rows, factor->partner)[row]);
    }
}

static void measure_step(const Problem *problem, const Query *query, Worker *worker)
{
    const double tolerance = 1e-9; // what is left of the parts of a step that are dying away
    const Rows *rows = &worker->visit.rows;
    Pass *part = &worker->part;
    double *own = worker->link.spare, *margin = own + rows->stride, *gain = margin + rows->stride;
    double *change = gain + rows->stride;
    link_predictors(problem, rows, query->step, NULL, query->exact, change);
    part->contests = rows->count * (problem->class_count - 1);
    if (problem->class_count == 2 && !query->certify) {
        kernels->step_effect(worker->link.eta, change, rows->target, (double)problem->classes[1],
                             rows->stride, &part->effect);
        return;
    }
    link_classes(problem, rows, own);
    for (size_t rival = 0; rival < problem->class_count; rival++) {
        margins_over(problem, rows, own, rival, worker->link.eta, margin);
        margins_over(problem, rows, own, rival, change, gain);
        kernels->step_effect(margin, gain, rows_column(rows, BIAS_COLUMN), 1, rows->stride,
                             &part->effect);
        if (!query->certify)
            continue;
        uncancelled_changes(problem, rows, query->step, margin);
        for (size_t row = 0; row < rows->count; row++)
            part->losers += gain[row] < -tolerance * margin[row];
    }
}

// Firth's score is the ordinary one, had each row its leverage h more in weight, half of it in
// each class (Heinze and Schemper, 2002). The Hessian is that of those heavier rows.
static void add_firth_terms(const Problem *problem, const Query *query, Worker *worker)
{
    const Rows *rows = &worker->visit.rows;
    Link *link = &worker->link;
    root_variances(query->firth, problem->shape, rows, link->spare, &worker->visit.scratch);
    for (size_t row = 0; row < rows->count; row++) {
        double leverage = link->curvature[row] * link->spare[row],
               share = leverage / rows->weight[row];
        double y = rows->target[row] == (double)problem->classes[1];
        link->residual[row] += share * link->residual[row] + leverage * (0.5 - y);
        link->curvature[row] *= 1 + share;
    }
}

static void sum_rows(void *context, void *state)
{
    const LocalPasses *passes = context;
    const Problem *problem = passes->problem;
    const Query *query = passes->query;
    const Shape *shape = problem->shape;
    Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    Pass *part = &worker->part;
    pass_clear(part, equation_count(problem), shape->columns, query->hessian ? shape->dense : 0);
    link_rows(&worker->link, problem, rows, query->b, query->exact);
    part->loss = wide(worker->link.loss);
    if (query->firth)
        add_firth_terms(problem, query, worker);
    for (size_t e = 0; e < part->equations; e++)
        rows_project(shape, rows, worker->link.residual + e * rows->stride, query->exact,
                     part->gradient + e * shape->columns);
    for (size_t pair = 0; query->hessian && pair < triangle_start(part->equations); pair++)
        gram_add_dense(&part->pairs[pair], shape, rows,
                       worker->link.curvature + pair * rows->stride, query->exact,
                       &worker->visit.scratch);
    if (query->step)
        measure_step(problem, query, worker);
}

static bool add_rows(void *context, void *state, Error *error)
{
    (void)error;
    const LocalPasses *passes = context;
    Worker *worker = state;
    const Rows *rows = &worker->visit.rows;
    pass_add(passes->total, &worker->part);
    for (size_t pair = 0; passes->query->hessian && pair < triangle_start(worker->part.equations);
         pair++)
        gram_add_levels(&passes->total->pairs[pair], passes->problem->shape, rows,
                        worker->link.curvature + pair * rows->stride, passes->query->exact,
                        &worker->visit.scratch);
    return true;
}

static void release_worker(void *state)
{
    Worker *worker = state;
    buffer_free(&worker->link.memory);
    pass_free(&worker->part);
}

static bool run_locally(void *context, const Query *query, Pass *pass, Error *error)
{
    LocalPasses *passes = context;
    const Problem *problem = passes->problem;
    passes->query = query;
    passes->total = pass;
    pass_clear(pass, equation_count(problem), problem->shape->columns,
               query->hessian ? problem->shape->columns : 0);
    return dataset_visit(&problem->data, query->thinning, &passes->visitor, error);
}

Evaluator local_passes(LocalPasses *passes, const Problem *problem)
{
    *passes = (LocalPasses){problem, {passes, sizeof(Worker), sum_rows, add_rows, release_worker}};
    return (Evaluator){run_locally, passes};
}

void local_passes_free(LocalPasses *passes)
{
    visitor_free(&passes->visitor);
}
