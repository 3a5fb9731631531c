#include "shard/leader.h"

#include "base/memory.h"
#include "fit/penalty.h"
#include "model/design_text.h"
#include "shard/pass_text.h"
#include "term/levels.h"

static bool admit(Leader *leader, ShardList *list, const Document *partial, bool *fresh,
                  Error *error)
{
    if (document_number(partial, "round") != (double)leader->round)
        return fail(error,
                    "a shard did not answer round %zu, but another or none\n"
                    "Each must run: %s --partial --at \"$RG_MODEL\"",
                    leader->round, leader->settings->family->program);
    return shard_list_admit(list, partial, leader->training.context, fresh, error);
}

static bool ask_shards(Leader *leader, Text query, PartialVisitor *visit, Error *error)
{
    if (leader->channel.ask(leader->channel.context, query, visit, leader, error))
        return true;
    error_prefix(error, "round %zu: ", leader->round);
    return false;
}

// Later shards may bring more levels.
static void widen_quadratic(Pass *quadratic, size_t width)
{
    if (!quadratic->gradient)
        pass_clear(quadratic, 1, width, width);
    RESIZE(quadratic->gradient, width);
    memset(quadratic->gradient + quadratic->width, 0,
           (width - quadratic->width) * sizeof(DoubleDouble));
    quadratic->width = width;
    triangle_grow(quadratic->pairs, width);
}

static bool take_survey(void *context, const Document *partial, Error *error)
{
    Leader *leader = context;
    bool fresh;
    if (!admit(leader, &leader->surveyed, partial, &fresh, error))
        return false;
    if (!fresh)
        return true;
    ColumnMap map;
    bool ok = partial_merge(&leader->training, partial, leader->settings->no_bias, &map, error);
    if (ok)
        widen_quadratic(&leader->quadratic, leader->training.design.layout.columns);
    if (ok && document_find(partial, "gradient"))
        ok = pass_add_text(&leader->quadratic, partial, map.columns, map.count, true, error);
    free(map.columns);
    return ok;
}

bool leader_survey(Leader *leader, ShardChannel channel, const FitSettings *settings,
                   const Context *context, Error *error)
{
    *leader = (Leader){.channel = channel, .settings = settings, .round = 1};
    training_init(&leader->training, settings, context);
    leader->training.needs_rounds = true;
    char *survey = string_printf("# rg-model: %d\n# family: %s\n# round: 1\n# survey: yes\n# end\n",
                                 FIRST_FORMAT, settings->family->name);
    bool ok = ask_shards(leader, text_of(survey), take_survey, error);
    free(survey);
    return ok;
}

static bool take_answer(void *context, const Document *partial, Error *error)
{
    Leader *leader = context;
    bool fresh;
    if (!admit(leader, &leader->present, partial, &fresh, error))
        return false;
    bool with_matrix = leader->query->matrix != MATRIX_NONE;
    return !fresh || pass_add_text(leader->pass, partial, leader->order, leader->pass->width,
                                   with_matrix, error);
}

// A model that has the query's coefficients, and borrows all else from the one being fitted.
static void put_query(Buffer *out, const Leader *leader)
{
    const Query *query = leader->query;
    size_t equations = leader->equations, width = leader->pass->width;
    Model state = *leader->model;
    // Even a fit without a bias may try smaller models that have one.
    state.coefficients = COPY_OF(leader->model->coefficients, state.count);
    if (!model_has_bias(&state)) {
        RESIZE(state.coefficients, state.count + 1);
        state.coefficients[state.count++] = (Coefficient){BIAS_COLUMN};
    }
    fit_init(&state.fit, equations, width);
    if (query->b)
        memcpy(state.fit.estimate, query->b, equations * width * sizeof *query->b);
    if (query->inverse)
        state.fit.root = *query->inverse;
    Document keys = {0};
    document_add(&keys, "family", text_of(model_family(&state)->name));
    document_add(&keys, "converged", text_of("no"));
    document_add_number(&keys, "round", (double)leader->round);
    query_put_keys(&keys, query, leader->order, equations, width);
    model_put_with_keys(out, &state, &keys);

    state.fit.root = (CovarianceRoot){0};
    fit_free(&state.fit);
    free(state.coefficients);
    document_free(&keys);
}

static bool run_round(void *context, const Query *query, Pass *pass, Error *error)
{
    Leader *leader = context;
    leader->round++;
    leader->query = query;
    leader->pass = pass;
    shard_list_free(&leader->present);
    Buffer state = {0};
    put_query(&state, leader);
    bool ok = ask_shards(leader, buffer_text(&state), take_answer, error);
    buffer_free(&state);
    if (ok && !shard_lists_match(&leader->surveyed, &leader->present))
        return fail(
            error,
            "round %zu: a shard is missing or has changed: %zu answered, where round 1 had %zu\n"
            "The command must read the same rows each time.",
            leader->round, leader->present.names.count, leader->surveyed.names.count);
    return ok;
}

// The minimum of the shards' quadratics. The caller frees it.
static double *find_start(const Leader *leader, const Problem *problem)
{
    Selection selection;
    Fit fit;
    Penalty penalty;
    selection_make(&selection, problem, &fit);
    penalty_of_problem(&penalty, problem);
    size_t width = problem->layout->columns;
    DoubleDouble *b = NEW(DoubleDouble, width);
    penalty_minimise(&penalty, leader->quadratic.pairs, leader->quadratic.gradient, &selection, b);

    // The shards took the later class for the positive one.
    size_t *sorted = levels_sorted(&leader->training.design.classes);
    double sign = problem->class_count && sorted[1] != problem->classes[1] ? -1 : 1;
    double *start = NEW(double, width);
    for (size_t j = 0; j < width; j++)
        start[j] = sign * b[j].hi;

    free(sorted);
    free(b);
    penalty_free(&penalty);
    selection_free(&selection);
    fit_free(&fit);
    return start;
}

void leader_take_over(Leader *leader, Problem *problem, const Model *model)
{
    leader->model = model;
    leader->equations = problem->equations;
    leader->order = design_written_order(model->design);
    problem->remote = (RemoteRows){run_round, leader};
    bool some_shard_has_start =
        triangle_at(leader->quadratic.pairs, BIAS_COLUMN, BIAS_COLUMN)->hi > 0;
    if (problem->class_count <= 2 && some_shard_has_start)
        problem->start = leader->start = find_start(leader, problem);
}

void leader_free(Leader *leader)
{
    free(leader->order);
    free(leader->start);
    pass_free(&leader->quadratic);
    shard_list_free(&leader->surveyed);
    shard_list_free(&leader->present);
    training_free(&leader->training);
}
