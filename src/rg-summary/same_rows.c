// A model does not list its rows. But those of the same rows agree in their number, in the spread
// of the target, and in the range and the levels of each column that they share.
#include <float.h>

#include "base/memory.h"
#include "nesting.h"
#include "number/number.h"
#include "raw_terms.h"

// Either column may be NULL.
static bool is_same_column(const Model *a, const DesignColumn *in_a, const Model *b,
                           const DesignColumn *in_b)
{
    if (!in_a || !in_b)
        return !in_a && !in_b;
    Error ignored; // a term too large to write out is like no other
    Term *first = term_in_raw_columns(a->design, in_a->term, &ignored);
    Term *second = term_in_raw_columns(b->design, in_b->term, &ignored);
    bool same = first && second && term_equal(first, second);
    term_free(first);
    term_free(second);
    return same;
}

static bool are_same_labels(const Names *a, const Names *b)
{
    for (size_t i = 0; i < a->count; i++)
        if (names_find(b, names_text(a, i)) == NOT_FOUND)
            return false;
    return a->count == b->count;
}

static bool check_same_question(const Model *a, const Model *b, Error *error)
{
    static const Tag roles[] = {TAG_WEIGHT, TAG_COUNT, TAG_TRIALS, TAG_OFFSET};
    if (model_family(a) != model_family(b))
        return fail(error, "one is %s and the other %s", model_family(a)->name,
                    model_family(b)->name);
    if (!is_same_column(a, design_target(a->design), b, design_target(b->design)))
        return fail(error, "their targets differ");
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (!is_same_column(a, design_role(a->design, roles[i]), b,
                            design_role(b->design, roles[i])))
            return fail(error, "they differ in %s()", tag_meanings[roles[i]].name);
    if (a->facts.balanced != b->facts.balanced)
        return fail(error, "only one is --balanced");
    return true;
}

static bool have_same_values(const Model *a, const DesignColumn *in_a, const Model *b,
                             const DesignColumn *in_b)
{
    if (in_a->kind == DESIGN_CATEGORY)
        return are_same_labels(design_levels(a->design, in_a), design_levels(b->design, in_b));
    if (!is_dense(a->design, in_a))
        return true;
    Extent first = a->ranges[in_a->slot], second = b->ranges[in_b->slot];
    return first.least == second.least && first.most == second.most;
}

// A column that both have, with different values; or NULL.
static const DesignColumn *column_that_differs(const Model *a, const Model *b)
{
    Names headers = {0};
    for (size_t i = 0; i < b->design->count; i++)
        names_add(&headers, text_of(b->design->columns[i].header));
    const DesignColumn *found = NULL;
    for (size_t i = 0; !found && i < a->design->count; i++) {
        const DesignColumn *in_a = &a->design->columns[i];
        size_t place = names_find(&headers, text_of(in_a->header));
        if (place == NOT_FOUND || in_a->kind == DESIGN_BIAS)
            continue;
        const DesignColumn *in_b = &b->design->columns[place];
        if (in_a->kind == in_b->kind && is_same_column(a, in_a, b, in_b) &&
            !have_same_values(a, in_a, b, in_b))
            found = in_a;
    }
    names_free(&headers);
    return found;
}

// What the files cannot tell counts as the same.
static bool have_same_spread(const Model *a, const Model *b)
{
    // A null model with an offset is iterated to about ten digits.
    double tolerance = 1e-8;
    double first = a->facts.null_deviance;
    double second = b->facts.null_deviance;
    if (isnan(first)) {
        double left_by_a = 1 - a->facts.r2;
        double left_by_b = 1 - b->facts.r2;
        first = model_deviance(a) / left_by_a;
        second = model_deviance(b) / left_by_b;
        tolerance += 4 * DBL_EPSILON / fmin(left_by_a, left_by_b); // the rounding of r2
    } else if (model_has_bias(a) != model_has_bias(b)) {
        return true;
    }
    return !(fabs(first - second) > tolerance * first);
}

bool check_same_rows(const Model *a, const Model *b, Error *error)
{
    static const char remedy[] =
        "Fit both to the same rows, as with --where 'not missing(COLUMN)' where one has gaps.";
    if (!check_same_question(a, b, error))
        return false;
    double first = a->facts.rows, second = b->facts.rows;
    if (first != second)
        return fail(error, "they were fitted to different rows, %s and %s of them\n%s",
                    SHOWN_NUMBER(first), SHOWN_NUMBER(second), remedy);
    const DesignColumn *column = column_that_differs(a, b);
    if (!column &&
        (!are_same_labels(&a->design->classes, &b->design->classes) || !have_same_spread(a, b)))
        column = design_target(a->design);
    if (column)
        return fail(error, "they were fitted to different rows, with other values of %s\n%s",
                    SHOWN_STRING(column->header), remedy);
    return true;
}
