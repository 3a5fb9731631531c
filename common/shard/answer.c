#include "shard/answer.h"

#include "base/memory.h"
#include "fit/omit.h"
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
static double *fit_roughly(Passes *passes)
{
    Selection selection;
    Fit fit;
    selection_make(&selection, passes->problem, &fit);
    double *plain = start_plainly(passes->problem);
    double *rough = start_roughly(passes, &selection, plain);
    free(plain);
    fit_free(&fit);
    selection_free(&selection);
    return rough;
}

// The quadratic that matches the loss near this shard's own fit, as its Hessian H and Hb + g.
// The shards' quadratics add up to one whose minimum is a good start for them all.
static bool put_quadratic(Buffer *out, const Problem *problem, const Design *design, Error *error)
{
    Passes passes;
    passes_init(&passes, problem);
    double *b = fit_roughly(&passes);
    Pass pass = {0};
    bool ok = passes_run(&passes, &(Query){.b = b, .matrix = MATRIX_HESSIAN, .exact = true}, &pass,
                         error);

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
    passes_free(&passes);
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
    bool ok = !can_fit || model.class_count != 2 ||
              put_quadratic(out, &posed.problem, &training->design, error);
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
    double *step = NEW(double, coefficient_count(&problem));
    bool *omitted = NEW(bool, coefficient_count(&problem));
    Query query;
    bool ok = query_read(&query, state, model, step, omitted, error);
    Omission omission;
    omission_init(&omission, &problem, omitted);
    Passes passes;
    passes_init(&passes, query.omitted ? &omission.problem : &problem);
    Pass pass = {0};
    ok = ok && passes_run(&passes, &query, &pass, error);
    if (ok) {
        size_t *order = design_written_order(&training->design);
        pass_put(out, &pass, order, query.matrix != MATRIX_NONE);
        free(order);
    }
    pass_free(&pass);
    passes_free(&passes);
    free(omitted);
    free(step);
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
    training.needs_rounds = true;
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
