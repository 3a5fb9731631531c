// Type II tests: each term is tested in the model that lacks the products which contain it (Fox,
// "Applied Regression Analysis and Generalized Linear Models", chapter 8).
#include "base/memory.h"
#include "whole_terms.h"

// The distinct factors of a term, by spelling.
static Names factor_names(const Term *term)
{
    Names names = {0};
    size_t count;
    const Term **factors = term_factors(term, &count);
    for (size_t i = 0; i < count; i++)
        names_add_term(&names, factors[i]);
    free(factors);
    return names;
}

static bool contains(const Names *product, const Names *term)
{
    if (product->count <= term->count)
        return false;
    for (size_t i = 0; i < term->count; i++)
        if (names_find(product, names_text(term, i)) == NOT_FOUND)
            return false;
    return true;
}

static void add_all(CoefficientSet *set, CoefficientSet more)
{
    for (size_t i = 0; i < more.count; i++)
        APPEND(set->numbers, set->count, more.numbers[i]);
}

static JointTest test_term(const Model *model, const WholeTerms *terms, const Names *factors,
                           size_t place)
{
    CoefficientSet set = {0};
    bool needs_absorbed = terms->items[place].absorbed > 0;
    for (size_t other = 0; other < terms->count; other++) {
        if (!contains(&factors[other], &factors[place]))
            continue;
        add_all(&set, terms->items[other].estimated);
        if (terms->items[other].absorbed)
            needs_absorbed = true;
    }
    size_t left_out = set.count;
    add_all(&set, terms->items[place].estimated);
    JointTest test = {NAN, {NAN, NAN}};
    if (!needs_absorbed)
        test = test_jointly(model, set, left_out);
    free(set.numbers);
    return test;
}

static void add_term(Inquiry *inquiry, const WholeTerm *term, JointTest test)
{
    Sheet *sheet = &inquiry->sheet;
    sheet_add_text(sheet, text_of(term->title));
    sheet_add_number(sheet, term->absorbed ? NAN : (double)term->estimated.count, 6);
    sheet_add_number(sheet, test.statistic, 5);
    add_p_value(sheet, test.p);
    sheet_end_row(sheet);
    if (isnan(test.statistic) && term->estimated.count && !term->absorbed)
        context_note(inquiry->context,
                     "%s has no test, since the model's errors do not determine one",
                     SHOWN_STRING(term->title));
}

bool answer_terms(Inquiry *inquiry, Error *error)
{
    const Model *model = inquiry->models;
    if (!check_has_covariance(model, "--anova", error))
        return false;
    WholeTerms terms = whole_terms_of(model);
    note_terms_left_out(&terms, inquiry->context);
    Names *factors = NEW(Names, terms.count);
    for (size_t i = 0; i < terms.count; i++)
        factors[i] = factor_names(terms.items[i].term);

    add_header(&inquiry->sheet, "term,df,statistic,p_value");
    for (size_t i = 0; i < terms.count; i++)
        add_term(inquiry, &terms.items[i], test_term(model, &terms, factors, i));

    for (size_t i = 0; i < terms.count; i++)
        names_free(&factors[i]);
    free(factors);
    whole_terms_free(&terms);
    return true;
}
