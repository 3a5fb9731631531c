#include "model/design_asked.h"

#include "base/memory.h"
#include "term/categories.h"
#include "term/functions.h"

// The call, with only its first argument. The caller frees it.
static Term *start_of(const char *function, const Term *argument)
{
    // impute(cat(z)) becomes cat(coalesce(z,LABEL)).
    if (term_is_plain_category(argument))
        argument = argument->arguments[0];
    return term_call(function, term_copy(argument));
}

static void index_call(AskedTerms *asked, const Term *key, const Term *call)
{
    size_t known = asked->becoming.count, place = names_add_term(&asked->becoming, key);
    if (place == known)
        APPEND(asked->calls, known, call);
    else if (!term_equal(asked->calls[place], call))
        asked->calls[place] = NULL;
}

static void index_calls(AskedTerms *asked, const Term *term)
{
    static const char *const names[][2] = {
        {"winsor", "clip"}, {"impute", "coalesce"}, {"bins", "cut"}};
    for (size_t i = 0; i < term->count; i++)
        index_calls(asked, term->arguments[i]);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (term_calls(term, names[i][1]))
            index_call(asked, term, term);
        if (!term_calls(term, names[i][0]))
            continue;
        Term *start = start_of(names[i][1], term->arguments[0]);
        index_call(asked, start, term);
        term_free(start);
    }
}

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
        index_calls(asked, term);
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
    names_free(&asked->becoming);
    free(asked->calls);
}

static void restore(const AskedTerms *asked, Term *term)
{
    for (size_t i = 0; i < term->count; i++)
        restore(asked, term->arguments[i]);
    if (term->kind != TERM_CALL || !term->count ||
        names_find_term(&asked->becoming, term) != NOT_FOUND)
        return;
    Term *start = start_of(term->function->name, term->arguments[0]);
    size_t place = names_find_term(&asked->becoming, start);
    term_free(start);
    if (place != NOT_FOUND && asked->calls[place])
        term_replace(term, term_copy(asked->calls[place]));
}

Term *term_as_asked(const AskedTerms *asked, const Term *term)
{
    Term *copy = term_copy(term);
    restore(asked, copy);
    return copy;
}
