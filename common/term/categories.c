#include "term/categories.h"

#include "base/memory.h"
#include "term/label_kernels.h"
#include "term/levels.h"

bool term_is_plain_category(const Term *term)
{
    return term_calls(term, "cat") || term_calls(term, "absorb");
}

bool term_is_category(const Term *term)
{
    if (term->kind == TERM_MULTIPLY)
        return term_is_category(term->arguments[0]) && term_is_category(term->arguments[1]);
    return term_is_plain_category(term);
}

bool category_asks_absorbing(const Term *category)
{
    if (category->kind == TERM_MULTIPLY)
        return category_asks_absorbing(category->arguments[0]) ||
               category_asks_absorbing(category->arguments[1]);
    return term_calls(category, "absorb");
}

// The label of the next category in a level. That of a plain one is the whole level.
static Text next_label(size_t factors, Text *level, Buffer *room)
{
    if (factors == 1)
        return *level;
    cut_product_label(level, room);
    return buffer_text(room);
}

static const Term *without_renaming(const Term *term)
{
    bool names_missing = term_calls(term, "coalesce") && term->count == 2 &&
                         term->arguments[1]->kind == TERM_LITERAL;
    if (term_calls(term, "cut"))
        return term->arguments[0];
    return term_calls(term, "lump") || names_missing ? without_renaming(term->arguments[0]) : term;
}

Term *category_level_test(const Term *category, Text level, bool briefly)
{
    size_t count;
    const Term **factors = term_factors(category, &count);
    Buffer room = {0};
    Term *product = NULL;
    for (size_t i = 0; i < count; i++) {
        const Term *source = factors[i]->arguments[0];
        Term *test = term_is(term_copy(briefly ? without_renaming(source) : source),
                             next_label(count, &level, &room));
        product = product ? term_operation(TERM_MULTIPLY, product, test) : test;
    }
    buffer_free(&room);
    free(factors);
    return product;
}

static bool is_level_test(const Term *term)
{
    if (term->kind == TERM_MULTIPLY)
        return is_level_test(term->arguments[0]) && term->arguments[1]->kind == TERM_IS;
    return term->kind == TERM_IS;
}

static Term *undo_test(const Term *test, bool is_product, Buffer *level)
{
    if (test->kind == TERM_MULTIPLY) {
        Term *left = undo_test(test->arguments[0], true, level);
        return term_operation(TERM_MULTIPLY, left, undo_test(test->arguments[1], true, level));
    }
    char *label = term_label(test->arguments[1]);
    if (is_product)
        put_product_label(level, text_of(label));
    else
        buffer_puts(level, label);
    free(label);
    return term_call("cat", term_copy(test->arguments[0]));
}

bool category_of_test(const Term *test, Term **category, char **level)
{
    if (!is_level_test(test))
        return false;
    Buffer label = {0};
    *category = undo_test(test, false, &label);
    *level = buffer_string(&label);
    return true;
}

// The caller frees it. NULL for a product, or where none is named.
static char *named_reference(const Term *category)
{
    return term_calls(category, "cat") && category->count > 1 ? term_label(category->arguments[1])
                                                              : NULL;
}

void references_choose(References *references, const Term *category, const Names *levels,
                       const size_t *order, size_t count)
{
    if (category->kind == TERM_MULTIPLY || !count)
        return;
    char *named = named_reference(category);
    size_t chosen = order[0], wanted = named ? levels_find(levels, text_of(named)) : NOT_FOUND;
    for (size_t i = 0; i < count; i++)
        if (order[i] == wanted)
            chosen = wanted;
    free(named);

    size_t known = references->categories.count;
    if (names_add_term(&references->categories, category) == known)
        APPEND(references->levels, known, text_copy(names_text(levels, chosen)));
}

// Or NULL.
static const char *reference_of(const References *references, const Term *category)
{
    size_t place = names_find_term(&references->categories, category);
    return place == NOT_FOUND ? NULL : references->levels[place];
}

static bool is_same_level(Text a, Text b)
{
    return text_equal(a, b) || (label_truth(a) >= 0 && label_truth(a) == label_truth(b));
}

bool *references_among(const References *references, const Term *category, const Names *levels)
{
    size_t count;
    const Term **factors = term_factors(category, &count);
    const char **chosen = NEW(const char *, count);
    for (size_t i = 0; i < count; i++)
        chosen[i] = reference_of(references, factors[i]);

    bool *is_reference = NEW(bool, levels->count);
    Buffer room = {0};
    for (size_t level = 0; level < levels->count; level++) {
        Text rest = names_text(levels, level);
        for (size_t i = 0; i < count; i++) {
            Text label = next_label(count, &rest, &room);
            if (chosen[i] && is_same_level(label, text_of(chosen[i])))
                is_reference[level] = true;
        }
    }
    buffer_free(&room);
    free(chosen);
    free(factors);
    return is_reference;
}

void references_free(References *references)
{
    for (size_t i = 0; i < references->categories.count; i++)
        free(references->levels[i]);
    free(references->levels);
    names_free(&references->categories);
}

bool check_named_reference(const Term *category, const Names *levels, Error *error)
{
    char *named = named_reference(category);
    bool found = !named || levels_find(levels, text_of(named)) != NOT_FOUND;
    if (!found) {
        char *title = term_title(category);
        size_t nearest = names_nearest(levels, text_of(named));
        error_set(
            error, STATUS_FAILED,
            "%s: no row has the reference level \"%s\"\nName one that there is, such as \"%s\".",
            SHOWN_STRING(title), SHOWN_STRING(named),
            levels->count ? SHOWN(names_text(levels, nearest == NOT_FOUND ? 0 : nearest)) : "");
        free(title);
    }
    free(named);
    return found;
}
