// The leader's side of the rounds.
#include "base/file.h"
#include "base/memory.h"
#include "cli/child.h"
#include "cli/message.h"
#include "fit/penalty.h"
#include "rounds.h"
#include "term/levels.h"
#include "train/fitter.h"

typedef struct {
    const FitSettings *settings;
    const char *state_path;
    size_t round;
    Training training;
    Roster surveyed, present;
    Pass quadratic;
    double *start;

    const Model *model;
    const Query *query;
    Pass *pass;
    size_t *order;
} Leader;

static bool admit(Leader *leader, Roster *roster, const Document *partial, bool *fresh,
                  Error *error)
{
    if (document_number(partial, "round") != (double)leader->round)
        return fail(error,
                    "a shard did not answer round %zu, but another or none\n"
                    "Each must run: rg-logfit --partial --at \"$RG_MODEL\"",
                    leader->round);
    return roster_admit(roster, partial, fresh, error);
}

static void widen_quadratic(Pass *quadratic, size_t width)
{
    if (!quadratic->gradient)
        pass_clear(quadratic, 1, width, width);
    RESIZE(quadratic->gradient, width);
    memset(quadratic->gradient + quadratic->width, 0, (width - quadratic->width) * sizeof(Wide));
    quadratic->width = width;
    triangle_grow(quadratic->pairs, width);
}

static bool take_survey(void *context, const Document *partial, Error *error)
{
    Leader *leader = context;
    size_t *columns = NULL, width;
    bool fresh;
    if (!admit(leader, &leader->surveyed, partial, &fresh, error))
        return false;
    bool ok = !fresh || partial_merge_sums(&leader->training, partial, &columns, &width, error);
    if (ok && fresh)
        widen_quadratic(&leader->quadratic, leader->training.layout.shape.columns);
    if (ok && fresh && document_find(partial, "gradient"))
        ok = add_pass(&leader->quadratic, partial, columns, width, true, error);
    free(columns);
    return ok;
}

static bool take_answer(void *context, const Document *partial, Error *error)
{
    Leader *leader = context;
    bool fresh;
    return admit(leader, &leader->present, partial, &fresh, error) &&
           (!fresh || add_pass(leader->pass, partial, leader->order, leader->pass->width,
                               leader->query->hessian, error));
}

static bool run_command(Leader *leader, Text state, bool (*take)(void *, const Document *, Error *),
                        Error *error)
{
    Child child;
    if (!file_replace(leader->state_path, state, error) ||
        !child_start(&child, (const char *[]){"/bin/sh", "-c", leader->settings->map, NULL}, -1,
                     error))
        return false;
    char *answers = string_printf("/dev/fd/%d", child.output);
    bool taken = partials_read((Strings){(const char *[]){answers}, 1}, take, leader, error);
    free(answers);
    // The command's own failure is the likelier cause, unless it came of our not reading on.
    Error failure;
    bool succeeded = child_finish(&child, "the command", &failure);
    if (taken && !succeeded)
        *error = failure;
    if (!taken || !succeeded)
        error_prefix(error, "round %zu: ", leader->round);
    return taken && succeeded;
}

static bool has_same_shards(const Roster *a, const Roster *b)
{
    size_t *tally = NEW(size_t, a->fingerprints.count);
    bool same = a->names.count == b->names.count;
    for (size_t i = 0; i < a->names.count; i++)
        tally[a->fingerprint_of[i]]++;
    for (size_t i = 0; same && i < b->names.count; i++) {
        size_t print =
            names_find(&a->fingerprints, names_text(&b->fingerprints, b->fingerprint_of[i]));
        same = print != NOT_FOUND && tally[print]--;
    }
    free(tally);
    return same;
}

static void put_state(Buffer *out, const Leader *leader, size_t size)
{
    const Query *query = leader->query;
    size_t width = leader->pass->width;
    Model state = *leader->model;
    state.fit = (Fit){.equations = size / width, .estimate = (double *)query->b};
    state.fit.root = query->firth ? *query->firth : state.fit.root;
    state.std_error = NEW(double, size);
    state.facts = (Document){0};
    Buffer step = {0};
    for (size_t i = 0; i < size; i++) {
        state.std_error[i] = NAN;
        if (query->step)
            put_number(&step, query->step[i - i % width + leader->order[i % width]]);
    }
    document_add(&state.facts, "family", text_of("logistic"));
    document_add(&state.facts, "converged", text_of("no"));
    document_add_number(&state.facts, "round", (double)leader->round);
    const char *const asked[] = {query->certify ? "certify" : NULL, query->exact ? "exact" : NULL,
                                 query->firth ? "firth" : NULL};
    for (size_t i = 0; i < COUNT_OF(asked); i++)
        if (asked[i])
            document_add(&state.facts, asked[i], text_of("yes"));
    if (query->step)
        document_add(&state.facts, "step", text_trim(buffer_text(&step)));
    model_put(out, &state);
    document_free(&state.facts);
    free(state.std_error);
    buffer_free(&step);
}

static bool run_round(void *context, const Query *query, Pass *pass, Error *error)
{
    Leader *leader = context;
    size_t width = leader->training.layout.shape.columns, equations = leader->model->fit.equations;
    leader->round++;
    leader->query = query;
    leader->pass = pass;
    pass_clear(pass, equations, width, query->hessian ? width : 0);
    roster_free(&leader->present);
    Buffer state = {0};
    put_state(&state, leader, equations * width);
    bool ok = run_command(leader, buffer_text(&state), take_answer, error);
    buffer_free(&state);
    if (ok && !has_same_shards(&leader->surveyed, &leader->present))
        return fail(
            error,
            "round %zu: a shard is missing or has changed: %zu answered, where round 1 had %zu\n"
            "The command must read the same rows each time.",
            leader->round, leader->present.names.count, leader->surveyed.names.count);
    return ok;
}

// The start is the minimum of the shards' quadratics, which take the later class as positive.
static void prepare(void *context, Problem *problem, const Model *model)
{
    Leader *leader = context;
    size_t width = problem->shape->columns;
    leader->model = model;
    leader->order = layout_written_order(model->layout);
    if (problem->class_count != 2 ||
        !(triangle_at(leader->quadratic.pairs, BIAS_COLUMN, BIAS_COLUMN)->hi > 0))
        return;
    Selection selection;
    Fit fit;
    Penalty penalty;
    double weight = sums_weight(problem->sums);
    selection_make(&selection, problem, &fit);
    penalty_make(&penalty, problem, problem->method.l1 * weight, problem->method.l2 * weight);
    Wide *b = NEW(Wide, width);
    size_t *sorted = levels_sorted(&model->layout->classes);
    problem->start = leader->start = NEW(double, width);
    penalty_minimise(&penalty, leader->quadratic.pairs, leader->quadratic.gradient, &selection, b);
    for (size_t j = 0; j < width; j++)
        leader->start[j] = sorted[1] == problem->classes[1] ? b[j].hi : -b[j].hi;
    free(sorted);
    free(b);
    penalty_free(&penalty);
    selection_free(&selection);
    fit_free(&fit);
}

bool lead_rounds(const FitSettings *settings, const Invocation *invocation, Error *error)
{
    if (invocation->operands.count)
        return fail_usage(error, "--map reads no file: the command reads the shards");
    Leader leader = {.settings = settings, .state_path = output_scratch_file(error), .round = 1};
    if (!leader.state_path)
        return false;
    setenv("RG_MODEL", leader.state_path, 1);
    char *survey = string_printf(
        "# rg-model: %d\n# family: logistic\n# round: 1\n# survey: yes\n# end\n", FORMAT_VERSION);
    Remote remote = {{run_round, &leader}, prepare};
    bool ok = run_command(&leader, text_of(survey), take_survey, error) &&
              roster_check_count(&leader.surveyed, settings->shards, error) &&
              fitter_fit(&leader.training, settings, &remote, invocation->output, error);
    if (ok)
        note("%zu shard%s, %zu rounds", leader.surveyed.names.count,
             plural(leader.surveyed.names.count), leader.round);
    free(survey);
    free(leader.order);
    free(leader.start);
    pass_free(&leader.quadratic);
    roster_free(&leader.surveyed);
    roster_free(&leader.present);
    training_free(&leader.training);
    return ok;
}
