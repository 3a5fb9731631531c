#include "model/coefficients.h"

#include "base/memory.h"
#include "term/categories.h"
#include "term/levels.h"

static bool has_rows(const Design *design, const Sums *sums, const Factor *factor, size_t level)
{
    size_t indicator = design->layout.factors[factor->category].column[level];
    return !sums || sums_product(sums, indicator, BIAS_COLUMN).hi > 0;
}

// Those that have rows, in order. The caller frees the list.
static size_t *levels_with_rows(const Design *design, const DesignColumn *source, const Sums *sums,
                                size_t *count)
{
    const Factor *factor = design_factor(design, source);
    size_t *levels = levels_sorted(design_levels(design, source));
    *count = 0;
    for (size_t i = 0; i < factor->levels; i++)
        if (has_rows(design, sums, factor, levels[i]))
            levels[(*count)++] = levels[i];
    return levels;
}

static const Term *category_of(const DesignColumn *source)
{
    return source->kind == DESIGN_SLOPES ? source->term->arguments[0] : source->term;
}

typedef struct {
    const Design *design;
    CoefficientChoice choice;
    References references;
    bool spans_bias;
    Coefficient *items;
    size_t count;
} Lister;

// As in R, a first category stands in for an absent bias, and so has no reference.
static void list_levels(Lister *lister, const DesignColumn *source)
{
    const Design *design = lister->design;
    const Names *names = design_levels(design, source);
    size_t count, *levels = levels_with_rows(design, source, lister->choice.sums, &count);
    if (source->kind == DESIGN_CATEGORY)
        references_choose(&lister->references, source->term, names, levels, count);
    bool *is_reference = references_among(&lister->references, category_of(source), names);
    bool has_references =
        lister->choice.with_references && (source->kind == DESIGN_SLOPES || lister->spans_bias);
    for (size_t part = 0; part < source->width; part++) {
        const Factor *factor = design_factor(design, source) + part;
        for (size_t i = 0; i < count; i++)
            lister->items[lister->count++] =
                (Coefficient){factor->column[levels[i]], source, levels[i], part,
                              has_references && is_reference[levels[i]]};
    }
    if (source->kind == DESIGN_CATEGORY)
        lister->spans_bias = true;
    free(is_reference);
    free(levels);
}

Coefficient *coefficients_list(const Design *design, CoefficientChoice choice, size_t *count)
{
    Lister lister = {design, choice, .spans_bias = choice.with_bias,
                     .items = NEW(Coefficient, design->layout.columns)};
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *source = &design->columns[i];
        if (is_factor(source))
            list_levels(&lister, source);
        else if (source->kind == DESIGN_NUMBER)
            for (size_t part = 0; part < source->width; part++)
                lister.items[lister.count++] =
                    (Coefficient){source->slot + part, source, .part = part};
    }
    if (choice.with_bias)
        lister.items[lister.count++] = (Coefficient){BIAS_COLUMN};
    references_free(&lister.references);
    *count = lister.count;
    return lister.items;
}

// The caller frees it.
static Term *number_of(const Coefficient *coefficient)
{
    const DesignColumn *source = coefficient->source;
    const Term *number = source->kind == DESIGN_SLOPES ? source->term->arguments[1] : source->term;
    bool is_spline = term_calls(number, "spline") && number->count > FIRST_KNOT_ARGUMENT;
    return is_spline ? spline_column_term(number, coefficient->part) : term_copy(number);
}

static Term *term_of(const Design *design, const Coefficient *coefficient, bool briefly)
{
    const DesignColumn *source = coefficient->source;
    if (!is_factor(source))
        return number_of(coefficient);
    Text level = names_text(design_levels(design, source), coefficient->level);
    Term *test = category_level_test(category_of(source), level, briefly);
    return source->kind == DESIGN_SLOPES
               ? term_operation(TERM_MULTIPLY, test, number_of(coefficient))
               : test;
}

Term *coefficient_term(const Design *design, const Coefficient *coefficient)
{
    return term_of(design, coefficient, false);
}

char *coefficient_name(const Design *design, const Coefficient *coefficient)
{
    if (!coefficient->source)
        return text_copy(text_of(BIAS_NAME));
    Term *term = term_of(design, coefficient, true);
    char *name = term_title(term);
    term_free(term);
    return name;
}
