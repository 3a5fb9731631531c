// Type II tests: each term is tested in the model that lacks the products which contain it (Fox,
// "Applied Regression Analysis and Generalized Linear Models", chapter 8).
#include "base/memory.h"
#include "base/short_list.h"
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

typedef struct {
    const Model *model;
    WholeTerms terms;
    Names *factors; // of each term
} Anova;

// A term is tested by leaving it out, with the products that contain it. If that would free an
// aliased column of another term, the test would depend on which column the fit happened to drop.
static bool is_confounded(const Anova *anova, size_t place, const bool *is_left_out)
{
    const WholeTerms *terms = &anova->terms;
    if (terms->items[place].aliased && !terms->items[place].estimated.count)
        return true;
    for (size_t aliased = 0; aliased < terms->count; aliased++) {
        if (!terms->items[aliased].aliased || (is_left_out[aliased] && aliased != place))
            continue;
        for (size_t other = 0; other < terms->count; other++)
            if (is_left_out[other] && is_aliased_with(terms, aliased, other))
                return true;
    }
    return false;
}

typedef enum { TESTED, ABSORBED, CONFOUNDED, SINGULAR, OUTCOMES } Outcome;

static Outcome test_term(const Anova *anova, size_t place, JointTest *test)
{
    const WholeTerms *terms = &anova->terms;
    bool *is_left_out = NEW(bool, terms->count);
    is_left_out[place] = true;
    CoefficientSet set = {0};
    size_t absorbed = terms->items[place].absorbed;
    for (size_t other = 0; other < terms->count; other++) {
        if (!contains(&anova->factors[other], &anova->factors[place]))
            continue;
        is_left_out[other] = true;
        add_all(&set, terms->items[other].estimated);
        absorbed += terms->items[other].absorbed;
    }
    size_t in_products = set.count;
    add_all(&set, terms->items[place].estimated);

    Outcome outcome = TESTED;
    if (absorbed)
        outcome = ABSORBED;
    else if (is_confounded(anova, place, is_left_out))
        outcome = CONFOUNDED;
    else
        *test = test_jointly(anova->model, set, in_products);
    if (outcome == TESTED && isnan(test->statistic) && set.count > in_products)
        outcome = SINGULAR;
    free(set.numbers);
    free(is_left_out);
    return outcome;
}

static void add_terms(Inquiry *inquiry, const Anova *anova)
{
    static const char *const reasons[OUTCOMES] = {
        [ABSORBED] = "an absorbed category is tested by giving --anova a model without it too",
        [CONFOUNDED] = "aliased columns confound each with another term",
        [SINGULAR] = "the model's errors do not determine one"};
    Sheet *sheet = &inquiry->sheet;
    ShortList untested[OUTCOMES] = {0};
    sheet_add_header(sheet, "term,df,statistic,p_value", 1);
    for (size_t i = 0; i < anova->terms.count; i++) {
        const WholeTerm *term = &anova->terms.items[i];
        JointTest test = {NAN, {NAN, NAN}};
        Outcome outcome = test_term(anova, i, &test);
        short_list_add(&untested[outcome], text_of(term->title));
        bool has_df = !term->absorbed && outcome != CONFOUNDED;
        sheet_add_text(sheet, text_of(term->title));
        sheet_add_number(sheet, has_df ? (double)term->estimated.count : NAN, 6);
        sheet_add_number(sheet, test.statistic, 5);
        sheet_add_p_value(sheet, test.p);
        sheet_end_row(sheet);
    }
    for (Outcome outcome = TESTED; outcome < OUTCOMES; outcome++) {
        if (outcome != TESTED && untested[outcome].count)
            context_note(inquiry->context, "there is no test of %s: %s",
                         short_list_finish(&untested[outcome]), reasons[outcome]);
        short_list_free(&untested[outcome]);
    }
}

bool answer_terms(Inquiry *inquiry, Error *error)
{
    if (!check_has_covariance(inquiry->models, "--anova", error))
        return false;
    Anova anova = {inquiry->models, whole_terms_of(inquiry->models)};
    anova.factors = NEW(Names, anova.terms.count);
    for (size_t i = 0; i < anova.terms.count; i++)
        anova.factors[i] = factor_names(anova.terms.items[i].term);
    add_terms(inquiry, &anova);
    for (size_t i = 0; i < anova.terms.count; i++)
        names_free(&anova.factors[i]);
    free(anova.factors);
    whole_terms_free(&anova.terms);
    return true;
}
