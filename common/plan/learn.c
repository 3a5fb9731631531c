// Each pass gathers the values of the calls that are ready to learn, and then replaces those calls
// by what they have learnt. The calls around them are ready in the next pass.
#include "plan/learn.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/short_list.h"
#include "number/quantiles.h"
#include "plan/survey.h"
#include "sniff/values.h"
#include "term/scope.h"

void asked_term_free(AskedTerm *asked)
{
    term_free(asked->term);
    for (size_t i = 0; i < asked->companion_count; i++)
        term_free(asked->companions[i]);
    free(asked->companions);
}

// A call that is ready to learn, since nothing within it has yet to.
typedef struct {
    Term *call;
    const Learner *learner;
    AskedTerm *within; // NULL if it is within a definition
} ReadyCall;

typedef struct {
    Survey survey; // has a variable for each call
    ReadyCall *calls;
    size_t count, next;
    ShortList fallen_short;
} LearningPass;

// Finding the calls

static bool waits_to_learn(Scope scope, const Term *term)
{
    const Definition *definition = scope_definition(scope, term);
    if (definition)
        return waits_to_learn(scope_within(scope, definition), definition->term);
    for (size_t i = 0; i < term->count; i++)
        if (waits_to_learn(scope, term->arguments[i]))
            return true;
    return term_has_yet_to_learn(term);
}

bool term_waits_to_learn(const Program *scope, const Term *term)
{
    return waits_to_learn(scope_of(scope), term);
}

static void find_ready_calls(LearningPass *pass, Scope scope, Term *term, AskedTerm *within)
{
    for (size_t i = 0; i < term->count; i++)
        find_ready_calls(pass, scope, term->arguments[i], within);
    if (!term_has_yet_to_learn(term) || waits_to_learn(scope, term->arguments[0]))
        return;
    bool imputes = term_calls(term, "impute");
    const Learner *learner =
        imputes && scope_is_text(scope, term) ? &impute_label_learner : term->function->learner;
    APPEND(pass->calls, pass->count, (ReadyCall){term, learner, within});
    double shares[MOST_SHARES];
    Variable variable = {.term = term->arguments[0],
                         .visible = scope.visible,
                         .quantiles = learner->shares ? learner->shares(term, shares) : 0,
                         .seeks_gaps = imputes};
    APPEND(pass->survey.variables, pass->survey.count, variable);
}

// Those of one definition, or of the term itself, that the term cannot do without.
static void find_first_calls(LearningPass *pass, Scope scope, Term *term)
{
    const Definition *definition = scope_definition(scope, term);
    if (definition)
        find_first_calls(pass, scope_within(scope, definition), definition->term);
    for (size_t i = 0; i < term->count; i++)
        find_first_calls(pass, scope, term->arguments[i]);
    if (!pass->count)
        find_ready_calls(pass, scope, term, NULL);
}

static void find_all_calls(LearningPass *pass, const Program *scope, AskedTerm *asked, size_t count)
{
    // The counts cannot wait for themselves, so they learn first, from the rows as they stand.
    LearningRows *rows = &pass->survey.rows;
    if (rows->count)
        find_first_calls(pass, scope_of(scope), rows->count);
    if (rows->trials && !pass->count)
        find_first_calls(pass, scope_of(scope), rows->trials);
    if (pass->count) {
        rows->count = rows->trials = NULL;
        return;
    }
    for (size_t i = 0; i < scope->definition_count; i++)
        find_ready_calls(pass, (Scope){scope, i}, scope->definitions[i].term, NULL);
    for (size_t i = 0; i < count; i++)
        find_ready_calls(pass, scope_of(scope), asked[i].term, &asked[i]);
}

// The conclusions: quantiles in parallel, and then each call in its turn.

typedef struct {
    size_t place;
    bool ok;
    Error error;
} Conclusion;

static bool take_call(void *context, void *state)
{
    LearningPass *pass = context;
    ((Conclusion *)state)->place = pass->next;
    return pass->next++ < pass->count;
}

static void find_quantiles(void *context, void *state)
{
    const LearningPass *pass = context;
    const Survey *survey = &pass->survey;
    Conclusion *own = state;
    const ReadyCall *ready = &pass->calls[own->place];
    Variable *variable = &survey->variables[own->place];
    Evidence *evidence = &variable->evidence;
    own->ok = true;
    if (!variable->values.count)
        return;
    double shares[MOST_SHARES];
    size_t count = ready->learner->shares(ready->call, shares);
    if (variable->repeats.count)
        own->ok =
            repeated_quantiles(&variable->values, &variable->repeats, evidence->present,
                               &survey->spool, shares, count, evidence->quantiles, &own->error);
    else
        own->ok = value_set_quantiles(&variable->values, &survey->spool, shares, count,
                                      evidence->quantiles, &own->error);
}

static Term *learnt_term(const ReadyCall *ready, const Evidence *evidence, Error *error)
{
    // An empty column is filled with a constant, unless the user has named it and so expects more.
    bool fills_empty =
        ready->learner == &impute_label_learner
            ? evidence->has_gaps
            : ready->learner == &impute_learner && ready->within && ready->within->by_default;
    if (evidence->present || fills_empty)
        return ready->learner->conclude(ready->call, evidence, error);
    error_set(error, STATUS_FAILED,
              "there are no values to learn from\nLeave the column out, or check any --where.");
    return NULL;
}

static void list_if_short(LearningPass *pass, const ReadyCall *ready, const Term *learnt)
{
    const Learner *learner = ready->learner;
    if ((ready->within && ready->within->by_default) || !learner->falls_short ||
        !learner->falls_short(ready->call, learnt))
        return;
    char *asked = term_title(ready->call), *got = term_title(learnt);
    char *both = string_printf("%s is %s", asked, got);
    short_list_add(&pass->fallen_short, text_of(both));
    free(asked);
    free(got);
    free(both);
}

static bool replace_call(void *context, void *state, Error *error)
{
    LearningPass *pass = context;
    const Conclusion *own = state;
    const ReadyCall *ready = &pass->calls[own->place];
    const Evidence *evidence = &pass->survey.variables[own->place].evidence;
    if (!own->ok) {
        *error = own->error;
        return false;
    }
    Term *learnt = learnt_term(ready, evidence, error);
    if (!learnt) {
        const RowChoice *choice = &pass->survey.rows.choice;
        if (choice->rename)
            choice->rename(choice->context, ready->call);
        char *title = term_title(ready->call);
        error_prefix(error, "%s: %s: ", pass->survey.program.table->name, SHOWN_STRING(title));
        free(title);
        return false;
    }
    list_if_short(pass, ready, learnt);
    Term *companion = ready->within && ready->learner->companion
                          ? ready->learner->companion(ready->call, evidence)
                          : NULL;
    if (companion)
        APPEND(ready->within->companions, ready->within->companion_count, companion);
    term_replace(ready->call, learnt);
    return true;
}

static bool conclude_all(LearningPass *pass, Error *error)
{
    size_t threads = smaller(parallel_threads(), pass->count);
    Conclusion *states = NEW(Conclusion, threads);
    Loop loop = {pass, states, sizeof *states, threads, take_call, find_quantiles, replace_call};
    bool ok = parallel_run(&loop, error);
    free(states);
    if (ok && pass->fallen_short.count)
        context_note(pass->survey.program.table->context,
                     "quantiles that coincide are dropped, so %s",
                     short_list_finish(&pass->fallen_short));
    return ok;
}

// Later files settle the order of their dates as they are opened, which is in the first pass.
static bool claim_columns(const Program *scope, const AskedTerm *asked, size_t count, Error *error)
{
    Table *table = scope->table;
    bool *needed = NEW(bool, table->width), ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = program_require(scope, asked[i].term, error);
        program_mark_sources(scope, asked[i].term, needed);
    }
    for (size_t column = 0; ok && column < table->width; column++)
        ok = !needed[column] || table_use(table, column, error);
    free(needed);
    return ok;
}

bool learn_terms(Program *scope, const LearningRows *rows, AskedTerm *asked, size_t count,
                 Error *error)
{
    for (;;) {
        LearningPass pass = {.survey = {.rows = *rows}};
        find_all_calls(&pass, scope, asked, count);
        if (!pass.count)
            return true;
        bool ok = claim_columns(scope, asked, count, error) &&
                  survey_run(&pass.survey, scope, error) && conclude_all(&pass, error);
        survey_free(&pass.survey);
        free(pass.calls);
        short_list_free(&pass.fallen_short);
        if (!ok)
            return false;
    }
}

bool learn_identifiers(const Program *scope, const LearningRows *rows, const size_t *columns,
                       size_t count, bool *is_identifier, Error *error)
{
    Survey survey = {.rows = *rows, .takes_fractions = true};
    if (rows->count && term_waits_to_learn(scope, rows->count))
        survey.rows.count = NULL;
    if (rows->trials && term_waits_to_learn(scope, rows->trials))
        survey.rows.trials = NULL;
    Term **names = NEW(Term *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = term_column(scope->table->columns[columns[i]].name);
        APPEND(survey.variables, survey.count, (Variable){names[i], .seeks_identifier = true});
    }
    bool ok = survey_run(&survey, scope, error);
    for (size_t i = 0; i < count; i++) {
        const Variable *variable = &survey.variables[i];
        is_identifier[columns[i]] =
            looks_like_identifier(variable->evidence.different, variable->evidence.present);
        term_free(names[i]);
    }
    free(names);
    survey_free(&survey);
    return ok;
}
