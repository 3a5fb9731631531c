#include "model/design_asked.h"

#include "base/memory.h"
#include "term/categories.h"

static bool read_step(AskedTerms *asked, const char *step, Error *error)
{
    Text rest;
    Tag role = header_tag(text_of(step), &rest);
    while (rest.length) {
        Term *term = term_parse_item(&rest, error);
        if (!term) {
            error->status = STATUS_FAILED;
            error_prefix(error, "the design's recipe is damaged: ");
            return false;
        }
        size_t count = asked->count;
        APPEND(asked->roles, count, role);
        APPEND(asked->terms, asked->count, term);
    }
    return true;
}

bool design_read_asked(AskedTerms *asked, const Design *design, Error *error)
{
    *asked = (AskedTerms){0};
    const Strings *steps = &design->recipe.steps[RECIPE_ASKED];
    for (size_t i = 0; i < steps->count; i++)
        if (!read_step(asked, steps->items[i], error))
            return false;
    return true;
}

void asked_terms_free(AskedTerms *asked)
{
    for (size_t i = 0; i < asked->count; i++)
        term_free(asked->terms[i]);
    free(asked->terms);
    free(asked->roles);
}

static bool may_have_become(const Term *call, const Term *learnt)
{
    static const char *const names[][2] = {
        {"winsor", "clip"}, {"impute", "coalesce"}, {"bins", "cut"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!term_calls(call, names[i][0]) || !term_calls(learnt, names[i][1]))
            continue;
        const Term *argument = call->arguments[0];
        // impute(cat(z)) becomes cat(coalesce(z,LABEL)).
        if (term_is_plain_category(argument))
            argument = argument->arguments[0];
        return term_equal(argument, learnt->arguments[0]);
    }
    return false;
}

typedef struct {
    const Term *call;
    bool is_in_doubt; // the user typed those very constants, or two different calls would do
} Origin;

static void find_origin(const Term *within, const Term *learnt, Origin *origin)
{
    if (may_have_become(within, learnt)) {
        if (origin->call && !term_equal(origin->call, within))
            origin->is_in_doubt = true;
        origin->call = within;
    }
    if (term_equal(within, learnt))
        origin->is_in_doubt = true;
    for (size_t i = 0; i < within->count; i++)
        find_origin(within->arguments[i], learnt, origin);
}

static void restore(const AskedTerms *asked, Term *term)
{
    for (size_t i = 0; i < term->count; i++)
        restore(asked, term->arguments[i]);
    if (term->kind != TERM_CALL)
        return;
    Origin origin = {0};
    for (size_t i = 0; i < asked->count; i++)
        find_origin(asked->terms[i], term, &origin);
    if (origin.call && !origin.is_in_doubt)
        term_replace(term, term_copy(origin.call));
}

Term *term_as_asked(const AskedTerms *asked, const Term *term)
{
    Term *copy = term_copy(term);
    restore(asked, copy);
    return copy;
}
