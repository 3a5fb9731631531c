#include "model/coefficients.h"

#include "base/memory.h"
#include "term/levels.h"

static bool has_rows(const Design *design, const Sums *sums, const Factor *factor, size_t level)
{
    size_t indicator = design->layout.factors[factor->category].column[level];
    return !sums || sums_product(sums, indicator, BIAS_COLUMN).hi > 0;
}

// Returns how many there are.
static size_t list_levels(const Design *design, const DesignColumn *source, const Sums *sums,
                          Coefficient *list)
{
    const Factor *factor = design_factor(design, source);
    size_t *sorted = levels_sorted(design_levels(design, source)), count = 0;
    for (size_t i = 0; i < factor->levels; i++)
        if (has_rows(design, sums, factor, sorted[i]))
            list[count++] = (Coefficient){factor->column[sorted[i]], source, sorted[i]};
    free(sorted);
    return count;
}

// A factor's first level is its reference. As in R, a first category stands in for an absent bias.
Coefficient *coefficients_list(const Design *design, CoefficientChoice choice, size_t *count)
{
    Coefficient *list = NEW(Coefficient, design->layout.columns);
    bool spans_bias = choice.with_bias;
    *count = 0;
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *source = &design->columns[i];
        if (source->kind == DESIGN_NUMBER)
            list[(*count)++] = (Coefficient){source->slot, source};
        if (!is_factor(source))
            continue;
        size_t levels = list_levels(design, source, choice.sums, list + *count);
        if (levels && choice.with_references)
            list[*count].is_reference = source->kind == DESIGN_SLOPES || spans_bias;
        if (source->kind == DESIGN_CATEGORY)
            spans_bias = true;
        *count += levels;
    }
    if (choice.with_bias)
        list[(*count)++] = (Coefficient){BIAS_COLUMN};
    return list;
}

Term *coefficient_term(const Design *design, const Coefficient *coefficient)
{
    const DesignColumn *source = coefficient->source;
    if (!is_factor(source))
        return term_copy(source->term);
    Text label = names_text(design_levels(design, source), coefficient->level);
    if (source->kind == DESIGN_CATEGORY)
        return term_is(term_copy(source->term), label);
    const Term *category = source->term->left->left, *number = source->term->right;
    return term_new(TERM_MULTIPLY, term_is(term_copy(category), label), term_copy(number));
}

char *coefficient_name(const Design *design, const Coefficient *coefficient)
{
    if (!coefficient->source)
        return text_copy(text_of(BIAS_NAME));
    Term *term = coefficient_term(design, coefficient);
    char *name = term_spelling(term);
    term_free(term);
    return name;
}
