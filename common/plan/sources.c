#include "plan/sources.h"

#include "term/categories.h"
#include "term/learners.h"

bool term_has_call_to_learn(const Term *term)
{
    for (size_t i = 0; i < term->count; i++)
        if (term_has_call_to_learn(term->arguments[i]))
            return true;
    return term_has_yet_to_learn(term);
}

bool may_be_source(const Term *term)
{
    bool is_whole_predictor = term->kind == TERM_CALL && term->function->is_whole_predictor;
    return !is_whole_predictor && !term_has_call_to_learn(term);
}

bool reads_labels(const Term *term)
{
    return term_is_plain_category(term) || term_calls(term, "lump");
}

Term *source_of_column(const Term *term)
{
    if (term_is_plain_category(term))
        return term_call("cat", term_copy(term->arguments[0]));
    return term_copy(term_calls(term, "spline") ? term->arguments[0] : term);
}
