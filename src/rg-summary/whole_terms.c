#include "whole_terms.h"

#include "base/memory.h"
#include "model/combination.h"

// The spellings of what --one-hot wrote a column for each level of.
static Names one_hot_sources(const Design *design)
{
    Names sources = {0};
    const Strings *references = &design->recipe.steps[RECIPE_REFERENCE];
    for (size_t i = 0; i < references->count; i++) {
        Term *test = term_of_header(text_of(references->items[i]));
        if (test->kind == TERM_IS)
            names_add_term(&sources, test->arguments[0]);
        term_free(test);
    }
    return sources;
}

// From basis(x,J,KNOTS...) to spline(x,DF,KNOTS...).
static Term *spline_of_basis(const Term *basis)
{
    Term *spline = term_call("spline", term_copy(basis->arguments[0]));
    term_add_argument(spline, term_number((double)(basis->count - FIRST_KNOT_ARGUMENT - 1)));
    for (size_t i = FIRST_KNOT_ARGUMENT; i < basis->count; i++)
        term_add_argument(spline, term_copy(basis->arguments[i]));
    return spline;
}

// The term that a column is a part of. The caller frees it.
static Term *whole_of(const Term *part, const Names *one_hot)
{
    if (part->kind == TERM_MULTIPLY)
        return term_operation(TERM_MULTIPLY, whole_of(part->arguments[0], one_hot),
                              whole_of(part->arguments[1], one_hot));
    if (term_calls(part, "basis"))
        return spline_of_basis(part);
    if (part->kind != TERM_IS)
        return term_copy(part);
    bool is_level = names_find_term(one_hot, part->arguments[0]) != NOT_FOUND;
    return is_level ? term_call("cat", term_copy(part->arguments[0])) : term_copy(part);
}

// Takes over the term.
static WholeTerm *find_or_add(WholeTerms *terms, Names *spellings, Term *term)
{
    size_t place = names_add_term(spellings, term);
    if (place == terms->count)
        APPEND(terms->items, terms->count, (WholeTerm){term, term_title(term)});
    else
        term_free(term);
    return &terms->items[place];
}

static bool is_absorbed_coefficient(const Fit *fit, size_t number)
{
    return fit->reduced_place && !fit->reduced_place[number] &&
           fit->status[number] == COEFFICIENT_ESTIMATED;
}

// A model of format 1 has no alias test, so any of its columns may.
static bool explains_aliases(const Model *model, const Coefficient *coefficient)
{
    const AliasTest *test = &model->fit.aliases;
    if (model->fit.status[coefficient->column] != COEFFICIENT_ESTIMATED)
        return false;
    return !test->direction ||
           fabs(test->direction[coefficient->column]) * largest_value(model, coefficient) >
               test->tolerance;
}

WholeTerms whole_terms_of(const Model *model)
{
    WholeTerms terms = {.aliases = &model->fit.aliases,
                        .term_of_column = NEW(size_t, model->fit.width)};
    terms.term_of_column[BIAS_COLUMN] = NOT_FOUND;
    Names one_hot = one_hot_sources(model->design), spellings = {0};
    WholeTerm *whole = NULL;
    for (size_t row = 0; row < model->count; row++) {
        const Coefficient *coefficient = &model->coefficients[row];
        if (!coefficient->source)
            continue;
        if (!whole || coefficient->source != model->coefficients[row - 1].source)
            whole = find_or_add(&terms, &spellings, whole_of(coefficient->source->term, &one_hot));
        terms.term_of_column[coefficient->column] = (size_t)(whole - terms.items);
        set_add_estimated(&whole->estimated, model, coefficient);
        if (model->fit.status[coefficient->column] == COEFFICIENT_ALIASED)
            whole->aliased++;
        if (explains_aliases(model, coefficient))
            whole->explains_aliases = true;
        if (is_absorbed_coefficient(&model->fit, coefficient->column))
            whole->absorbed++;
    }
    names_free(&one_hot);
    names_free(&spellings);
    return terms;
}

void whole_terms_free(WholeTerms *terms)
{
    for (size_t i = 0; i < terms->count; i++) {
        term_free(terms->items[i].term);
        free(terms->items[i].title);
        free(terms->items[i].estimated.numbers);
    }
    free(terms->items);
    free(terms->term_of_column);
}

// A column is aliased with those before it.
bool is_aliased_with(const WholeTerms *terms, size_t aliased, size_t other)
{
    if (other >= aliased || !terms->items[aliased].aliased)
        return false;
    const AliasLink *links = terms->aliases->links;
    for (size_t i = 0; i < terms->aliases->link_count; i++)
        if (terms->term_of_column[links[i].aliased] == aliased &&
            terms->term_of_column[links[i].explaining] == other)
            return true;
    return !terms->aliases->link_count && terms->items[other].explains_aliases;
}
