// A shard's side of a round.
#include "base/memory.h"
#include "fit/start.h"
#include "rounds.h"
#include "train/fitter.h"

// The quadratic that matches the loss near this shard's own fit, as its Hessian H and Hb + g.
// The shards' quadratics add up to one whose minimum is a good start for them all.
static bool put_quadratic(Buffer *out, Problem *problem, const Layout *layout, Error *error)
{
    LocalPasses passes;
    problem->evaluator = local_passes(&passes, problem);
    Selection selection;
    Fit fit;
    selection_make(&selection, problem, &fit);
    double *b = start_roughly(problem, &selection);
    Pass pass = {0};
    Query query = {.b = b, .hessian = true, .exact = true, .thinning = 1};
    bool ok = problem->evaluator.run(&passes, &query, &pass, error);
    size_t width = layout->shape.columns, *order = layout_written_order(layout);
    Wide *point = NEW(Wide, 2 * width), *product = point + width;
    for (size_t j = 0; j < width; j++)
        point[j] = wide(b[j]);
    triangle_multiply(pass.pairs, point, product);
    kernels->wide_add_all(product, pass.gradient, width);
    put_pass(out, &pass, order, true);
    free(point);
    free(order);
    free(b);
    pass_free(&pass);
    fit_free(&fit);
    selection_free(&selection);
    local_passes_free(&passes);
    return ok;
}

static bool answer_survey(Buffer *out, const FitSettings *settings, Strings paths, Error *error)
{
    Training training;
    bool ok = fitter_load(&training, settings, paths, error);
    if (ok) {
        partial_put_shard(out, &training, settings->shard);
        partial_put_sums(out, &training);
    }
    // A shard that could not be fitted alone just has no start to offer.
    Problem problem = {.sums = &training.sums, .data.spool = &training.spool};
    Model model = {0};
    Error ignored;
    if (ok && training.layout.classes.count == 2 &&
        train_pose(&problem, &model, &training.layout, settings, &ignored))
        ok = put_quadratic(out, &problem, &training.layout, error);
    problem_free(&problem);
    model_free(&model);
    training_free(&training);
    return ok;
}

// With the model's levels entered first, the shard numbers its columns as the model does.
static bool load_as_model(Training *training, const Model *model, const FitSettings *settings,
                          Strings paths, Error *error)
{
    const Layout *wanted = model->layout;
    Layout *layout = &training->layout;
    Table table;
    bool ok = training_open(training, &table, settings, paths, false, error) &&
              (layout_agrees(layout, wanted) ||
               fail(error, "%s: this is not the design of the model given with --at", table.name));
    for (size_t c = 0; ok && c < wanted->shape.categories; c++)
        for (size_t level = 0; level < wanted->levels[c].count; level++)
            names_add(&layout->levels[c], names_text(&wanted->levels[c], level));
    for (size_t code = 0; code < wanted->classes.count; code++)
        names_add(&layout->classes, names_text(&wanted->classes, code));
    ok = ok && layout_admit_levels(layout, error) &&
         training_load(training, &table, &(Needs){.keep_rows = true}, error);
    if (ok && (layout->shape.columns != wanted->shape.columns ||
               layout->classes.count != wanted->classes.count))
        ok = fail(error, "%s: it has a level or a class that the model given with --at lacks",
                  table.name);
    table_close(&table);
    return ok;
}

static bool read_step(const Document *state, double *step, size_t size, Error *error)
{
    Text rest = document_text(state, "step");
    bool ok = true;
    for (size_t i = 0; ok && i < size; i++)
        ok = take_number(&rest, &step[i]);
    return (ok && !rest.length) ||
           fail_as_damaged(state, document_find(state, "step"), "this is no step", error);
}

static bool put_sums_at(Buffer *out, const Training *training, Model *model, const Document *state,
                        Error *error)
{
    const Shape *shape = &training->layout.shape;
    size_t size = model->fit.equations * shape->columns,
           *order = layout_written_order(&training->layout);
    double *step = NEW(double, size);
    for (size_t i = 0; i < size; i++)
        model->fit.estimate[i] = isnan(model->fit.estimate[i]) ? 0 : model->fit.estimate[i];
    Query query = {
        .b = model->fit.estimate,
        .step = document_find(state, "step") ? step : NULL,
        .certify = document_find(state, "certify"),
        .hessian = !document_find(state, "certify"),
        .exact = !document_find(state, "round") || document_find(state, "exact"),
        .firth = document_find(state, "firth") && model->fit.root.alone ? &model->fit.root : NULL,
        .thinning = 1};
    // Only a penalised model has an equation for every class.
    Problem problem = {.shape = shape,
                       .data = {shape, &training->spool},
                       .classes = model->classes,
                       .class_count = model->class_count,
                       .method.l2 = model->fit.equations == model->class_count};
    LocalPasses passes;
    Pass pass = {0};
    Evaluator evaluator = local_passes(&passes, &problem);
    bool ok = (!query.step || read_step(state, step, size, error)) &&
              evaluator.run(&passes, &query, &pass, error);
    if (ok)
        put_pass(out, &pass, order, query.hessian);
    pass_free(&pass);
    local_passes_free(&passes);
    free(step);
    free(order);
    return ok;
}

static bool answer_query(Buffer *out, const Document *state, const FitSettings *settings,
                         Strings paths, Error *error)
{
    Model model;
    Training training = {0};
    bool ok = model_read(&model, state, true, error) &&
              load_as_model(&training, &model, settings, paths, error);
    if (ok)
        partial_put_shard(out, &training, settings->shard);
    ok = ok && put_sums_at(out, &training, &model, state, error);
    training_free(&training);
    model_free(&model);
    return ok;
}

bool answer_round(const FitSettings *settings, const Invocation *invocation, Error *error)
{
    Document state = {0};
    Buffer out = {0};
    bool ok = !settings->at || document_load(&state, settings->at, "rg-model", error);
    partial_put_opening(&out, false);
    if (document_find(&state, "round"))
        buffer_printf(&out, "# round: %s\n", document_text(&state, "round").bytes);
    if (ok && (!settings->at || document_find(&state, "survey")))
        ok = answer_survey(&out, settings, invocation->operands, error);
    else
        ok = ok && answer_query(&out, &state, settings, invocation->operands, error);
    ok = ok && partial_write(&out, invocation->output, error);
    buffer_free(&out);
    document_free(&state);
    return ok;
}
