#include "model/design_text.h"

#include "base/memory.h"
#include "number/number.h"
#include "term/levels.h"

static void put_escaped(Buffer *out, const char *key, Text text)
{
    buffer_puts(out, "# ");
    buffer_puts(out, key);
    buffer_puts(out, ": ");
    escape_text(out, text);
    buffer_put_char(out, '\n');
}

static void put_recipe(Buffer *out, const Design *design)
{
    for (RecipeKind kind = 0; kind < RECIPE_KINDS; kind++) {
        const Strings *steps = &design->recipe.steps[kind];
        for (size_t i = 0; kind != RECIPE_WIDTH && i < steps->count; i++)
            put_escaped(out, recipe_keys[kind], text_of(steps->items[i]));
    }
    if (design->group)
        buffer_printf(out, "# group: %s\n", design->group);
    for (size_t i = 0; i < design->cluster_columns; i++)
        buffer_printf(out, "# cluster: %s\n", design->cluster_terms[i]);
}

static void put_levels(Buffer *out, const Names *levels)
{
    size_t *sorted = levels_sorted(levels);
    for (size_t i = 0; i < levels->count; i++) {
        names_read_ahead(levels, sorted, i, levels->count);
        put_escaped(out, "level", names_text(levels, sorted[i]));
    }
    free(sorted);
}

static void put_ranges(Buffer *out, const Extent *ranges, size_t count)
{
    buffer_puts(out, "# range:");
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, " %s %s", SHOWN_NUMBER(ranges[i].least), SHOWN_NUMBER(ranges[i].most));
    buffer_put_char(out, '\n');
}

void design_put(Buffer *out, const Design *design, const Extent *ranges, bool with_bias)
{
    put_recipe(out, design);
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (column->kind == DESIGN_TARGET && with_bias)
            buffer_puts(out, "# term: " BIAS_NAME "\n");
        if (is_fitted(column))
            buffer_printf(out, "# term: %s\n", column->header);
        if (ranges && is_dense(design, column))
            put_ranges(out, ranges + column->slot, column->width);
        if (column->kind == DESIGN_CATEGORY)
            put_levels(out, design_levels(design, column));
    }
}

void design_put_classes(Buffer *out, const Design *design, const size_t *classes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_escaped(out, "class", names_text(&design->classes, classes[i]));
}

// A reader of format 1 would take any other term for the name of a column.
static bool is_of_first_format(const Term *term)
{
    static const char *const known[] = {"log", "log10", "log2", "exp", "sqrt",
                                        "abs", "floor", "min",  "max"};
    bool is_known = term->kind != TERM_CALL && term->kind != TERM_DATE;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (term_calls(term, known[i]))
            is_known = true;
    if (term_calls(term, "cat"))
        is_known = term->count == 1;
    if (term->kind == TERM_MULTIPLY && term_calls(term->arguments[1], "cat"))
        return false;
    for (size_t i = 0; i < term->count; i++)
        if (!is_of_first_format(term->arguments[i]))
            return false;
    return is_known;
}

static bool has_call(const Term *term, const char *function)
{
    for (size_t i = 0; i < term->count; i++)
        if (has_call(term->arguments[i], function))
            return true;
    return term_calls(term, function);
}

// A reader of format 2 knows neither function, nor these steps.
static bool needs_third_format(const Design *design)
{
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (is_fitted(column) &&
            (has_call(column->term, "absorb") || has_call(column->term, "cut")))
            return true;
    }
    const Strings *steps = design->recipe.steps;
    for (size_t i = 0; i < steps[RECIPE_LET].count; i++)
        if (strstr(steps[RECIPE_LET].items[i], "cut("))
            return true;
    return steps[RECIPE_BASELINE].count || steps[RECIPE_TRUTH].count || steps[RECIPE_ZONE].count;
}

// Steps that are only for the report may be passed over by any reader.
static bool has_steps_to_replay(const Recipe *recipe)
{
    for (RecipeKind kind = 0; kind < RECIPE_WHERE; kind++)
        if (recipe->steps[kind].count)
            return true;
    return false;
}

static int format_of_terms(const Design *design)
{
    if (needs_third_format(design))
        return HELD_OUT_FORMAT;
    if (has_steps_to_replay(&design->recipe) || design->layout.has_trials || design->layout.absorbs)
        return RECIPE_FORMAT;
    for (size_t i = 0; i < design->count; i++)
        if (is_fitted(&design->columns[i]) && !is_of_first_format(design->columns[i].term))
            return RECIPE_FORMAT;
    return FIRST_FORMAT;
}

int design_format(const Design *design)
{
    int format = format_of_terms(design), least = design->layout.family->first_format;
    return format > least ? format : least;
}

// False if it is empty, or there already.
static bool read_label(Names *labels, Text escaped)
{
    Buffer label = {0};
    unescape_text(&label, escaped);
    size_t known = labels->count;
    bool is_new = label.length && names_add(labels, buffer_text(&label)) == known;
    buffer_free(&label);
    return is_new;
}

static bool read_ranges(Extent *ranges, size_t count, Text text)
{
    for (size_t i = 0; i < count; i++)
        if (!take_number(&text, &ranges[i].least) || !take_number(&text, &ranges[i].most))
            return false;
    return !text.length;
}

// Any line but a term. A range or a level belongs to the term above it, which is NULL if none is.
static bool read_detail(Design *design, Extent *ranges, const DesignColumn *above,
                        const Entry *entry)
{
    if (text_is(entry->key, "class"))
        return read_label(&design->classes, entry->value);
    if (text_is(entry->key, "level"))
        return above && above->kind == DESIGN_CATEGORY &&
               read_label(design_levels(design, above), entry->value);
    if (text_is(entry->key, "range"))
        return above && is_dense(design, above) &&
               read_ranges(ranges + above->slot, above->width, entry->value);

    RecipeKind kind = recipe_kind_named(entry->key);
    if (kind != RECIPE_KINDS)
        recipe_add_escaped(&design->recipe, kind, entry->value);
    if (text_is(entry->key, "group") && !design->group)
        design->group = text_copy(entry->value);
    if (text_is(entry->key, "cluster") && design->cluster_columns < MOST_CLUSTERINGS)
        design->cluster_terms[design->cluster_columns++] = text_copy(entry->value);
    return true;
}

static bool read_terms(Design *design, const Document *document, Error *error)
{
    const Family *family = family_named(document_text(document, "family"));
    Text *headers = NEW(Text, document->count);
    size_t count = 0;
    for (size_t i = 0; i < document->count; i++)
        if (text_is(document->entries[i].key, "term"))
            headers[count++] = document->entries[i].value;
    bool ok = family && design_make(design, headers, count, family, error);
    free(headers);
    return ok ||
           fail_as_damaged(document, NULL, "its family or its terms are missing or wrong", error);
}

bool design_read(Design *design, Extent **ranges, const Document *document, Error *error)
{
    *design = (Design){0};
    *ranges = NULL;
    if (!read_terms(design, document, error))
        return false;
    *ranges = NEW(Extent, design->layout.dense);
    for (size_t j = 0; j < design->layout.dense; j++)
        (*ranges)[j] = (Extent){-INFINITY, INFINITY};
    (*ranges)[BIAS_COLUMN] = (Extent){1, 1};

    const DesignColumn *above = NULL;
    size_t terms = 0;
    for (size_t i = 0; i < document->count; i++) {
        const Entry *entry = &document->entries[i];
        if (text_is(entry->key, "term"))
            above = &design->columns[terms++];
        else if (!read_detail(design, *ranges, above, entry))
            return fail_as_damaged(document, entry, "this line is wrong, or out of place", error);
    }
    return design_admit_levels(design, error);
}

size_t *design_written_order(const Design *design)
{
    const RowLayout *layout = &design->layout;
    size_t *order = NEW(size_t, layout->columns), count = 0;
    for (size_t j = 0; j < layout->dense; j++)
        order[count++] = j;
    for (size_t f = 0; f < layout->factor_count; f++) {
        const Factor *factor = &layout->factors[f];
        size_t *sorted = levels_sorted(&design->levels[factor->category]);
        for (size_t i = 0; i < factor->levels; i++)
            order[count++] = factor->column[sorted[i]];
        free(sorted);
    }
    return order;
}
