#include "model/layout.h"

#include "base/memory.h"
#include "term/levels.h"

static const char *const role_names[] = {[PART_WEIGHT] = "as_weight",
                                         [PART_COUNT] = "as_count",
                                         [PART_OFFSET] = "as_offset",
                                         [PART_GROUP] = "as_group",
                                         [PART_KEEP] = "as_keep"};

static Part part_of(Text header, bool last)
{
    Part part = {.kind = last ? PART_TARGET : PART_NUMBER};
    if (text_is(header, "bias"))
        return (Part){PART_BIAS, text_copy(header)};
    for (PartKind role = 0; role < COUNT_OF(role_names) && part.kind > PART_KEEP; role++)
        if (term_unwrap(header, role_names[role], &header))
            part.kind = role;
    part.term = term_of_header(header);
    part.header = term_spelling(part.term);
    if (part.kind <= PART_KEEP) {
        char *inner = part.header;
        part.header = string_printf("%s(%s)", role_names[part.kind], inner);
        free(inner);
    } else if (part.term->kind == TERM_CAT && !last) {
        Term *whole = part.term;
        part.kind = PART_CATEGORY;
        part.term = term_copy(whole->left);
        term_free(whole);
    } else if (part.term->kind == TERM_MULTIPLY && part.term->left->kind == TERM_CAT && !last) {
        part.kind = PART_SLOPES;
    }
    return part;
}

static const Part *part_spelt(const Layout *layout, const Names *headers, const Term *term,
                              PartKind kind)
{
    char *spelling = term_spelling(term);
    size_t place = names_find(headers, text_of(spelling));
    free(spelling);
    return place != NOT_FOUND && layout->parts[place].kind == kind ? &layout->parts[place] : NULL;
}

static bool add_slopes(Layout *layout, const Names *headers, Part *part, Error *error)
{
    const Part *category = part_spelt(layout, headers, part->term->left, PART_CATEGORY);
    const Part *number = part_spelt(layout, headers, part->term->right, PART_NUMBER);
    if (!category || !number)
        return fail(
            error,
            "column %s needs both of its factors as columns too\nMake the design with rg-design.",
            SHOWN_STRING(part->header));
    Factor factor = {layout_factor(layout, category)->category, number->slot};
    part->slot = layout->shape.factor_count;
    APPEND(layout->shape.factors, layout->shape.factor_count, factor);
    return true;
}

static bool add_part(Layout *layout, Names *headers, Part part, Error *error)
{
    Shape *shape = &layout->shape;
    bool second_role = part.kind < PART_KEEP && layout_find(layout, part.kind);
    if (part.kind == PART_NUMBER || (part.kind == PART_TARGET && shape->linear))
        part.slot = shape->dense++;
    if (part.kind == PART_CATEGORY) {
        part.slot = shape->factor_count;
        APPEND(shape->factors, shape->factor_count, (Factor){shape->categories++, BIAS_COLUMN});
    }
    APPEND(layout->parts, layout->count, part);
    if (second_role)
        return fail(error, "the design has two %s columns", role_names[part.kind]);
    return names_add(headers, text_of(part.header)) + 1 == layout->count ||
           fail(error, "the design has two columns named %s", SHOWN_STRING(part.header));
}

bool layout_make(Layout *layout, const Text *headers, size_t count, bool linear, Error *error)
{
    *layout = (Layout){.shape = {.dense = BIAS_COLUMN + 1, .linear = linear}};
    Shape *shape = &layout->shape;
    Names known = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_part(layout, &known, part_of(headers[i], i + 1 == count), error);
    for (size_t i = 0; ok && i < count; i++)
        ok = layout->parts[i].kind != PART_SLOPES ||
             add_slopes(layout, &known, &layout->parts[i], error);
    names_free(&known);
    layout->levels = NEW(Names, shape->categories);
    shape->columns = shape->dense;
    shape->weighted = layout_find(layout, PART_WEIGHT);
    shape->counted = layout_find(layout, PART_COUNT);
    shape->offset = layout_find(layout, PART_OFFSET);
    if (ok && !layout_find(layout, PART_TARGET))
        return fail(error,
                    "the design's last column must be its target\nMake the design with rg-design.");
    return ok && layout_admit_levels(layout, error);
}

void layout_free(Layout *layout)
{
    for (size_t i = 0; i < layout->count; i++) {
        free(layout->parts[i].header);
        term_free(layout->parts[i].term);
    }
    for (size_t i = 0; i < layout->shape.factor_count; i++)
        free(layout->shape.factors[i].column);
    for (size_t i = 0; i < layout->shape.categories; i++)
        names_free(&layout->levels[i]);
    free(layout->parts);
    free(layout->shape.factors);
    free(layout->levels);
    names_free(&layout->classes);
    names_free(&layout->groups);
    *layout = (Layout){0};
}

const Part *layout_find(const Layout *layout, PartKind kind)
{
    for (size_t i = 0; i < layout->count; i++)
        if (layout->parts[i].kind == kind)
            return &layout->parts[i];
    return NULL;
}

static bool fail_as_too_large(const Layout *layout, Error *error)
{
    const Part *largest = NULL;
    for (const Part *part = layout->parts; part < layout->parts + layout->count; part++)
        if (is_factor(part) && (!largest || layout_levels(layout, part)->count >
                                                layout_levels(layout, largest)->count))
            largest = part;
    return fail(error,
                "the model would have more than the limit of 5,000 coefficients\nLeave out %s.",
                largest && layout_levels(layout, largest)->count ? SHOWN_STRING(largest->header)
                                                                 : "some predictors");
}

bool layout_admit_levels(Layout *layout, Error *error)
{
    Shape *shape = &layout->shape;
    size_t coefficients = shape_numbers(shape);
    for (size_t f = 0; f < shape->factor_count; f++)
        coefficients += larger(layout->levels[shape->factors[f].category].count, 1) - 1;
    if (coefficients * (larger(layout->classes.count, 2) - 1) > MOST_COEFFICIENTS)
        return fail_as_too_large(layout, error);
    for (Factor *factor = shape->factors; factor < shape->factors + shape->factor_count; factor++)
        while (factor->levels < layout->levels[factor->category].count)
            APPEND(factor->column, factor->levels, (uint32_t)shape->columns++);
    return true;
}

Coefficient *layout_coefficients(const Layout *layout, bool with_bias, size_t *count)
{
    Coefficient *list = NEW(Coefficient, layout->shape.columns);
    *count = 0;
    for (const Part *part = layout->parts; part < layout->parts + layout->count; part++) {
        if (part->kind == PART_NUMBER)
            list[(*count)++] = (Coefficient){part->slot, part};
        if (!is_factor(part))
            continue;
        size_t *sorted = levels_sorted(layout_levels(layout, part));
        for (size_t i = 0; i < layout_factor(layout, part)->levels; i++)
            list[(*count)++] =
                (Coefficient){layout_factor(layout, part)->column[sorted[i]], part, sorted[i]};
        free(sorted);
    }
    if (with_bias)
        list[(*count)++] = (Coefficient){BIAS_COLUMN};
    return list;
}

Term *coefficient_term(const Layout *layout, const Coefficient *coefficient)
{
    const Part *part = coefficient->part;
    if (!is_factor(part))
        return term_copy(part->term);
    Text label = names_text(layout_levels(layout, part), coefficient->level);
    if (part->kind == PART_CATEGORY)
        return term_is(term_copy(part->term), label);
    return term_new(TERM_MULTIPLY, term_is(term_copy(part->term->left->left), label),
                    term_copy(part->term->right));
}

char *coefficient_name(const Layout *layout, const Coefficient *coefficient)
{
    if (!coefficient->part)
        return text_copy(text_of("bias"));
    Term *term = coefficient_term(layout, coefficient);
    char *name = term_spelling(term);
    term_free(term);
    return name;
}

size_t *layout_written_order(const Layout *layout)
{
    const Shape *shape = &layout->shape;
    size_t *order = NEW(size_t, shape->columns), count = 0;
    for (; count < shape->dense; count++)
        order[count] = count;
    for (const Factor *factor = shape->factors; factor < shape->factors + shape->factor_count;
         factor++) {
        size_t *sorted = levels_sorted(&layout->levels[factor->category]);
        for (size_t i = 0; i < factor->levels; i++)
            order[count++] = factor->column[sorted[i]];
        free(sorted);
    }
    return order;
}

bool layout_agrees(const Layout *a, const Layout *b)
{
    const Part *ours = a->parts, *theirs = b->parts;
    for (;; ours++, theirs++) {
        while (!is_fitted(ours))
            ours++;
        while (!is_fitted(theirs))
            theirs++;
        if (ours->kind != theirs->kind || strcmp(ours->header, theirs->header) != 0)
            return false;
        if (ours->kind == PART_TARGET)
            return a->shape.linear == b->shape.linear;
    }
}
