#include "shard/answer.h"

#include "base/memory.h"
#include "model/design_text.h"
#include "shard/partial.h"
#include "shard/pass_text.h"
#include "shard/shard_list.h"
#include "solve/start.h"
#include "train/load.h"
#include "train/train.h"

static void put_heading(Buffer *out, const Training *training, const ShardJob *job,
                        const Document *state)
{
    partial_put_opening(out, training);
    if (document_find(state, "round"))
        buffer_printf(out, "# round: %s\n", document_text(state, "round").bytes);
    shard_put(out, training, job->name);
}

// The caller frees it.
static double *fit_roughly(const Problem *problem)
{
    Newton newton;
    Fit fit;
    Error never; // shards do not absorb, and only that can fail
    newton_open(&newton, problem, &fit, &never);
    double *rough = start_roughly(&newton);
    newton_close(&newton);
    fit_free(&fit);
    return rough;
}

// The quadratic that matches the loss near this shard's own fit, as its Hessian H and Hb + g.
// The shards' quadratics add up to one whose minimum is a good start for them all.
static bool put_quadratic(Buffer *out, const Problem *problem, const Design *design, Error *error)
{
    double *b = fit_roughly(problem);
    Pass pass = {0};
    bool ok =
        pass_once(problem, &(Query){.b = b, .matrix = MATRIX_HESSIAN, .exact = true}, &pass, error);

    size_t width = design->layout.columns, *order = design_written_order(design);
    DoubleDouble *point = NEW(DoubleDouble, 2 * width), *product = point + width;
    for (size_t j = 0; j < width; j++)
        point[j] = dd(b[j]);
    triangle_multiply(pass_matrix(&pass), point, product);
    kernels->dd_add_all(product, pass.gradient, width);
    pass_put(out, &pass, order, true);

    free(point);
    free(order);
    free(b);
    pass_free(&pass);
    return ok;
}

// A shard that could not be fitted alone just has no start to offer.
static bool offer_start(Buffer *out, const Training *training, const FitSettings *settings,
                        Error *error)
{
    if (!training->rows)
        return true;
    PosedProblem posed;
    Model model;
    Error ignored;
    bool can_fit = train_pose(&posed, &model, training, settings, &training->sums,
                              training_dataset(training), &ignored);
    // With classes, the shard must have just two. Counts must not all be 0.
    bool has_start = model.class_count == 2 || sums_totals(&training->sums).constants.events.hi > 0;
    bool ok =
        !can_fit || !has_start || put_quadratic(out, &posed.problem, &training->design, error);
    posed_problem_free(&posed);
    model_free(&model);
    return ok;
}

static bool answer_survey(Buffer *out, Training *training, const ShardJob *job,
                          const Document *state, Error *error)
{
    if (!training_read(training, job->settings, job->paths, error))
        return false;
    put_heading(out, training, job, state);
    partial_put_sums(out, training);
    return offer_start(out, training, job->settings, error);
}

// With the model's levels entered first, the shard numbers its columns as the model does.
static bool load_as_model(Training *training, Table *table, const Design *wanted,
                          const ShardJob *job, Error *error)
{
    Design *design = &training->design;
    if (!training_open(training, table, job->settings, job->paths, false, error))
        return false;
    if (!design_agrees(wanted, design, error)) {
        error_prefix(error,
                     "%s: this is not the design of the model given with --at: ", table->name);
        return false;
    }
    if (!design_adopt_levels(design, wanted, error) ||
        !training_load(training, table, &(LoadNeeds){.keep_rows = true}, error))
        return false;
    if (design->layout.columns != wanted->layout.columns ||
        design->classes.count != wanted->classes.count)
        return fail(error, "%s: it has a level or a class that the model given with --at lacks",
                    table->name);
    return true;
}

static bool put_pass_at(Buffer *out, const Training *training, const Model *model,
                        const Document *state, Error *error)
{
    Problem problem = {.layout = &training->design.layout,
                       .data = training_dataset(training),
                       .classes = model->classes,
                       .class_count = model->class_count,
                       .equations = model->fit.equations};
    double *room = NEW(double, coefficient_count(&problem) + problem.layout->columns);
    Query query;
    Pass pass = {0};
    bool ok =
        query_read(&query, state, model, room, error) && pass_once(&problem, &query, &pass, error);
    if (ok) {
        size_t *order = design_written_order(&training->design);
        pass_put(out, &pass, order, query.matrix != MATRIX_NONE);
        free(order);
    }
    pass_free(&pass);
    free(room);
    return ok;
}

static bool answer_query(Buffer *out, Training *training, const ShardJob *job,
                         const Document *state, Error *error)
{
    Model model;
    Table table = {0};
    bool ok = model_read(&model, state, true, error) &&
              load_as_model(training, &table, model.design, job, error);
    table_close(&table);
    if (ok) {
        put_heading(out, training, job, state);
        ok = put_pass_at(out, training, &model, state, error);
    }
    model_free(&model);
    return ok;
}

bool shard_answer(Buffer *out, const ShardJob *job, const char *at, Error *error)
{
    Document state = {0};
    Training training;
    training_init(&training, job->settings, job->context);
    training.is_shard = training.needs_rounds = true;
    bool ok = !at || document_load(&state, at, "rg-model", error);
    if (ok && (!at || document_find(&state, "survey")))
        ok = answer_survey(out, &training, job, &state, error);
    else if (ok)
        ok = answer_query(out, &training, job, &state, error);
    partial_put_end(out);
    training_free(&training);
    document_free(&state);
    return ok;
}
