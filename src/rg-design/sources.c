#include "sources.h"

#include "base/memory.h"
#include "csv/limits.h"
#include "number/number.h"
#include "plan/sources.h"
#include "term/codes.h"

// False if the term would have too many parts.
static bool write_out_definitions(Scope scope, Term *term, size_t *parts)
{
    const Definition *definition = scope_definition(scope, term);
    if (definition) {
        term_replace(term, term_copy(definition->term));
        return write_out_definitions(scope_within(scope, definition), term, parts);
    }
    for (size_t i = 0; i < term->count; i++)
        if (!write_out_definitions(scope, term->arguments[i], parts))
            return false;
    return ++*parts <= MOST_TERM_PARTS;
}

static void add_if_learning(Unlearnt *unlearnt, const Program *program, Tag role, const Term *term)
{
    if (!tag_meanings[role].is_carried && term_waits_to_learn(program, term))
        APPEND(unlearnt->terms, unlearnt->count, (RoleTerm){role, term_copy(term)});
}

bool unlearnt_copy(Unlearnt *unlearnt, const Request *request, const Program *program, Error *error)
{
    add_if_learning(unlearnt, program, TAG_TRUTH, request->target);
    for (size_t i = 0; i < request->role_count; i++)
        add_if_learning(unlearnt, program, request->roles[i].role, request->roles[i].term);
    bool learns = unlearnt->count > 0;
    for (size_t i = 0; i < request->predictor_count; i++)
        learns = learns || term_waits_to_learn(program, request->predictors[i].term);
    if (!learns)
        return true;
    for (size_t i = 0; i < request->predictor_count; i++)
        APPEND(unlearnt->terms, unlearnt->count,
               (RoleTerm){TAG_NONE, term_copy(request->predictors[i].term)});

    for (size_t i = 0; i < program->definition_count; i++)
        if (term_has_call_to_learn(program->definitions[i].term))
            unlearnt->writes_out_definitions = true;
    for (size_t i = 0; unlearnt->writes_out_definitions && i < unlearnt->count; i++)
        if (!write_out_definitions(scope_of(program), unlearnt->terms[i].term, &(size_t){0}))
            return fail_usage(
                error, "with its definitions written out, a term passes the limit of %d parts",
                MOST_TERM_PARTS);
    return true;
}

void unlearnt_free(Unlearnt *unlearnt)
{
    for (size_t i = 0; i < unlearnt->count; i++)
        term_free(unlearnt->terms[i].term);
    free(unlearnt->terms);
}

typedef struct {
    Plan *plan;
    Names carried; // the sources that the predictors' columns hold, as source_of_column has them
    Operand *operands; // in step with those
    bool has_window;   // over a term that learns
    Error *error;
} SourceList;

static void list_carried(SourceList *list)
{
    for (size_t i = 0; i < list->plan->count; i++) {
        const OutColumn *column = &list->plan->columns[i];
        if (column->role != TAG_NONE || column->kind == OUT_SLOPES)
            continue;
        Term *source = source_of_column(column->term);
        size_t known = list->carried.count;
        if (names_add_term(&list->carried, source) == known)
            list->operands[known] = column->operand;
        term_free(source);
    }
}

static bool has_room_for_source(const Plan *plan)
{
    return plan->count + 2 < MOST_COLUMNS; // the bias and the target follow
}

static bool add_source(SourceList *list, Term *term, bool as_labels)
{
    Plan *plan = list->plan;
    OutColumn column = {.role = TAG_SOURCE};
    if (as_labels ? !program_add_labels(&plan->program, term, &column.operand, list->error)
                  : !program_add_numbers(&plan->program, term, &column.operand, list->error))
        return false;
    column.term = as_labels ? term_call("cat", term_copy(term)) : term_copy(term);
    record_codes(&plan->recipe, &plan->program, column.term);
    size_t place = names_find_term(&list->carried, column.term);
    bool is_carried = place != NOT_FOUND && list->operands[place].step == column.operand.step &&
                      list->operands[place].column == column.operand.column;
    if (is_carried || !has_room_for_source(plan))
        term_free(column.term);
    else
        plan_add_column(plan, column);
    return true;
}

// A source is a largest part of a term that is one column of values, and does not learn.
static bool add_sources(SourceList *list, Term *term, bool as_labels)
{
    const Program *program = &list->plan->program;
    if (!term_contains(term, TERM_COLUMN))
        return true;
    bool is_interaction = term->kind == TERM_MULTIPLY && !is_plain_number(program, term);
    if (may_be_source(term) && !is_interaction)
        return add_source(list, term, as_labels || program_is_text(program, term));
    if (term->function->window)
        list->has_window = true;
    for (size_t i = 0; i < term->count; i++)
        if (!add_sources(list, term->arguments[i], reads_labels(term)))
            return false;
    if (term->count == 2 &&
        (term_calls(term, "cat") || term->kind == TERM_IS || term->kind == TERM_IS_NOT))
        settle_literal(scope_of(program), term->arguments[0], term->arguments[1]);
    return true;
}

static void add_positions(Plan *plan)
{
    OutColumn column = {.role = TAG_SOURCE, .term = term_column(text_of(POSITION_SOURCE))};
    column.operand = program_add_positions(&plan->program, column.term);
    plan_add_column(plan, column);
}

static void record_asked(Plan *plan, const Unlearnt *unlearnt)
{
    Buffer predictors = {0};
    for (size_t i = 0; i < unlearnt->count; i++) {
        const RoleTerm *asked = &unlearnt->terms[i];
        char *spelling = term_header(asked->role, asked->term);
        if (asked->role == TAG_NONE)
            buffer_printf(&predictors, "%s%s", predictors.length ? "," : "", spelling);
        else
            recipe_add(&plan->recipe, RECIPE_ASKED, text_of(spelling));
        free(spelling);
    }
    if (predictors.length)
        recipe_add(&plan->recipe, RECIPE_ASKED, buffer_text(&predictors));
    buffer_free(&predictors);

    size_t width = 0;
    for (size_t i = 0; i < plan->count; i++)
        width += plan->columns[i].role == TAG_NONE ? 1 : 0;
    recipe_add(&plan->recipe, RECIPE_WIDTH, text_of(SHOWN_NUMBER((double)width)));
}

bool plan_add_sources(Plan *plan, const Unlearnt *unlearnt, bool one_hot, Error *error)
{
    if (!unlearnt->count)
        return true;
    Program *program = &plan->program;
    SourceList list = {plan, .operands = NEW(Operand, plan->count), .error = error};
    list_carried(&list);
    if (unlearnt->writes_out_definitions)
        program->visible = 0;
    bool ok = true;
    for (size_t i = 0; ok && !one_hot && i < unlearnt->count; i++)
        ok = add_sources(&list, unlearnt->terms[i].term, false);
    if (ok && list.has_window && program->windows && has_room_for_source(plan))
        add_positions(plan);
    program->visible = program->definition_count;
    record_asked(plan, unlearnt);
    if (one_hot)
        recipe_forget(&plan->recipe, RECIPE_WIDTH);
    names_free(&list.carried);
    free(list.operands);
    return ok;
}
