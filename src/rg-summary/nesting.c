// One model is nested in another if each of its terms lies in the span of the other's columns.
// That is told from their spellings, with each --let written out.
#include "nesting.h"

#include "base/memory.h"
#include "raw_terms.h"
#include "term/categories.h"
#include "term/functions.h"

// The larger model.
typedef struct {
    WholeTerms terms;
    bool has_constant;
} Span;

// A term too large to write out is left as it is.
static WholeTerms raw_terms_of(const Model *model)
{
    WholeTerms terms = whole_terms_of(model);
    for (size_t i = 0; i < terms.count; i++) {
        Error ignored;
        Term *raw = term_in_raw_columns(model->design, terms.items[i].term, &ignored);
        if (raw)
            term_replace(terms.items[i].term, raw);
    }
    return terms;
}

static bool is_function_of(const Term *term, const Term *source)
{
    if (term_equal(term, source))
        return true;
    if (term->kind == TERM_COLUMN || (term->function && term->function->window))
        return false;
    for (size_t i = 0; i < term->count; i++)
        if (!is_function_of(term->arguments[i], source))
            return false;
    return true;
}

static bool has_knot(const Term *spline, const Term *knot)
{
    for (size_t i = FIRST_KNOT_ARGUMENT; i < spline->count; i++)
        if (term_equal(spline->arguments[i], knot))
            return true;
    return false;
}

// A spline holds its straight line, and each spline on some of its knots.
static bool spline_spans(const Term *spline, const Term *factor)
{
    if (term_equal(spline->arguments[0], factor))
        return true;
    if (!term_calls(factor, "spline") || !term_equal(spline->arguments[0], factor->arguments[0]))
        return false;
    for (size_t i = FIRST_KNOT_ARGUMENT; i < factor->count; i++)
        if (!has_knot(spline, factor->arguments[i]))
            return false;
    return true;
}

// A category holds every function of what it is made from.
static bool factor_spans(const Term *wide, const Term *factor)
{
    if (term_equal(wide, factor))
        return true;
    if (term_is_plain_category(wide))
        return is_function_of(factor, wide->arguments[0]);
    return term_calls(wide, "spline") && spline_spans(wide, factor);
}

typedef struct {
    const Term **items;
    size_t count;
} Factors;

// Without the numbers, which change no span. The caller frees the items.
static Factors varying_factors(const Term *term)
{
    Factors factors;
    factors.items = term_factors(term, &factors.count);
    size_t count = 0;
    for (size_t i = 0; i < factors.count; i++)
        if (term_contains(factors.items[i], TERM_COLUMN))
            factors.items[count++] = factors.items[i];
    factors.count = count;
    return factors;
}

// Removes the first that spans the factor. False if none does.
static bool take_match(Factors *unmatched, const Term *factor)
{
    for (size_t i = 0; i < unmatched->count; i++) {
        if (factor_spans(unmatched->items[i], factor)) {
            unmatched->items[i] = unmatched->items[--unmatched->count];
            return true;
        }
    }
    return false;
}

// Factor for factor, in any order.
static bool term_spans(const Term *wide, const Term *term)
{
    Factors unmatched = varying_factors(wide), wanted = varying_factors(term);
    bool spans = unmatched.count == wanted.count;
    for (size_t i = 0; spans && i < wanted.count; i++)
        spans = take_match(&unmatched, wanted.items[i]);
    free(unmatched.items);
    free(wanted.items);
    return spans;
}

static bool lies_within(const Span *span, const Term *term)
{
    if (!term_contains(term, TERM_COLUMN))
        return span->has_constant;
    for (size_t i = 0; i < span->terms.count; i++)
        if (term_spans(span->terms.items[i].term, term))
            return true;
    if (term->kind == TERM_NEGATE)
        return lies_within(span, term->arguments[0]);
    if (term->kind == TERM_ADD || term->kind == TERM_SUBTRACT)
        return lies_within(span, term->arguments[0]) && lies_within(span, term->arguments[1]);
    if (term->kind != TERM_MULTIPLY && term->kind != TERM_DIVIDE)
        return false;
    if (!term_contains(term->arguments[1], TERM_COLUMN))
        return lies_within(span, term->arguments[0]);
    return term->kind == TERM_MULTIPLY && !term_contains(term->arguments[0], TERM_COLUMN) &&
           lies_within(span, term->arguments[1]);
}

// A first category stands in for an absent bias.
static bool has_constant(const Model *model)
{
    return model_has_bias(model) || design_find(model->design, DESIGN_CATEGORY);
}

bool check_nested(const Model *small, const Model *large, Error *error)
{
    Span span = {raw_terms_of(large), has_constant(large)};
    WholeTerms terms = raw_terms_of(small);
    const char *lacking = has_constant(small) && !span.has_constant ? BIAS_NAME : NULL;
    for (size_t i = 0; !lacking && i < terms.count; i++)
        if (!lies_within(&span, terms.items[i].term))
            lacking = terms.items[i].title;
    if (lacking)
        error_set(error, STATUS_FAILED,
                  "they are not nested, for the second lacks the first's %s\n"
                  "Set their aic side by side, with --compare.",
                  SHOWN_STRING(lacking));
    whole_terms_free(&terms);
    whole_terms_free(&span.terms);
    return !lacking;
}

// Of a coefficient's column, in the raw ones. The caller frees it.
static Term *raw_column_of(const Model *model, const Coefficient *coefficient)
{
    Term *term = coefficient_term(model->design, coefficient);
    // A spline's first column is the number itself.
    Term *number = term->kind == TERM_MULTIPLY ? term->arguments[1] : term;
    if (term_calls(number, "basis") && number->arguments[1]->number == 1)
        term_replace(number, term_copy(number->arguments[0]));
    Error ignored;
    Term *raw = term_in_raw_columns(model->design, term, &ignored);
    if (raw)
        term_replace(term, raw);
    return term;
}

static char *spelling_of_column(const Model *model, const Coefficient *coefficient)
{
    Term *term = raw_column_of(model, coefficient);
    char *spelling = term_spelling(term);
    term_free(term);
    return spelling;
}

static bool has_estimate(const Model *model, const Coefficient *coefficient)
{
    return model->fit.status[coefficient->column] == COEFFICIENT_ESTIMATED;
}

CoefficientSet added_coefficients(const Model *small, const Model *large)
{
    Names columns = {0};
    for (const Coefficient *c = small->coefficients; c < small->coefficients + small->count; c++) {
        if (!c->source || !(has_estimate(small, c) || c->is_reference))
            continue;
        char *spelling = spelling_of_column(small, c);
        names_add(&columns, text_of(spelling));
        free(spelling);
    }
    CoefficientSet added = {0};
    for (const Coefficient *c = large->coefficients; c < large->coefficients + large->count; c++) {
        if (!has_estimate(large, c))
            continue;
        char *spelling = c->source ? spelling_of_column(large, c) : NULL;
        bool is_shared =
            spelling ? names_find(&columns, text_of(spelling)) != NOT_FOUND : has_constant(small);
        if (!is_shared)
            set_add_estimated(&added, large, c);
        free(spelling);
    }
    names_free(&columns);
    return added;
}
