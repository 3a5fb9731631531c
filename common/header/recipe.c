#include "header/recipe.h"

#include "base/escape.h"
#include "base/memory.h"
#include "header/vocabulary.h"

const char *const recipe_keys[RECIPE_KINDS] = {
    [RECIPE_LET] = "let",
    [RECIPE_NA] = "na",
    [RECIPE_REFERENCE] = "reference",
};

RecipeKind recipe_kind_named(Text key)
{
    for (RecipeKind kind = 0; kind < RECIPE_KINDS; kind++)
        if (text_is(key, recipe_keys[kind]))
            return kind;
    return RECIPE_KINDS;
}

void recipe_add(Recipe *recipe, RecipeKind kind, Text step)
{
    RecipeSteps *steps = &recipe->steps[kind];
    APPEND(steps->items, steps->count, text_copy(step));
}

void recipe_add_escaped(Recipe *recipe, RecipeKind kind, Text escaped)
{
    Buffer step = {0};
    unescape_text(&step, escaped);
    recipe_add(recipe, kind, buffer_text(&step));
    buffer_free(&step);
}

bool recipe_is_empty(const Recipe *recipe)
{
    for (RecipeKind kind = 0; kind < RECIPE_KINDS; kind++)
        if (recipe->steps[kind].count)
            return false;
    return true;
}

bool recipe_steps_equal(const RecipeSteps *a, const RecipeSteps *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (strcmp(a->items[i], b->items[i]) != 0)
            return false;
    return true;
}

void recipe_forget(Recipe *recipe, RecipeKind kind)
{
    RecipeSteps *steps = &recipe->steps[kind];
    for (size_t i = 0; i < steps->count; i++)
        free(steps->items[i]);
    free(steps->items);
    *steps = (RecipeSteps){0};
}

void recipe_free(Recipe *recipe)
{
    for (RecipeKind kind = 0; kind < RECIPE_KINDS; kind++)
        recipe_forget(recipe, kind);
}

char *recipe_header(const Recipe *recipe)
{
    Buffer header = {0};
    buffer_puts(&header, BIAS_NAME);
    const char *lead = "(";
    for (RecipeKind kind = 0; kind < RECIPE_KINDS; kind++) {
        const RecipeSteps *steps = &recipe->steps[kind];
        for (size_t i = 0; i < steps->count; i++) {
            buffer_printf(&header, "%s%s ", lead, recipe_keys[kind]);
            escape_text_reserving(&header, text_of(steps->items[i]), ";");
            lead = "; ";
        }
    }
    if (!recipe_is_empty(recipe))
        buffer_put_char(&header, ')');
    return buffer_string(&header);
}

bool recipe_read_header(Recipe *recipe, Text header)
{
    Text rest = header_recipe(header);
    while (rest.length) {
        Text step = text_trim(text_cut(&rest, ';'));
        RecipeKind kind = recipe_kind_named(text_cut(&step, ' '));
        if (kind == RECIPE_KINDS)
            return false;
        recipe_add_escaped(recipe, kind, step);
    }
    return true;
}
