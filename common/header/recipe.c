#include "header/recipe.h"

#include "base/escape.h"
#include "base/memory.h"
#include "header/vocabulary.h"
#include "unit/units.h"

const char *const recipe_keys[RECIPE_KINDS] = {
    [RECIPE_LET] = "let",
    [RECIPE_NA] = "na",
    [RECIPE_REFERENCE] = "reference",
    [RECIPE_DATES] = "dates",
    [RECIPE_DAYS] = "days",
    [RECIPE_CENSORED] = "censored",
    [RECIPE_UNIT] = "unit",
    [RECIPE_CODES] = "codes",
    [RECIPE_HEADER] = "header",
    [RECIPE_PERCENT] = "percent",
    [RECIPE_STEP] = "spacing",
    [RECIPE_TRUTH] = "truth",
    [RECIPE_ZONE] = "zone",
    [RECIPE_BASELINE] = "baseline",
    [RECIPE_WHERE] = "where",
    [RECIPE_ASKED] = "asked",
    [RECIPE_WIDTH] = "width",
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
    Strings *steps = &recipe->steps[kind];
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

static bool have_same_steps(const Recipe *a, const Recipe *b, RecipeKind kind)
{
    const Strings *ours = &a->steps[kind], *theirs = &b->steps[kind];
    if (ours->count != theirs->count)
        return false;
    for (size_t i = 0; i < ours->count; i++)
        if (strcmp(ours->items[i], theirs->items[i]) != 0)
            return false;
    return true;
}

bool recipes_define_alike(const Recipe *a, const Recipe *b)
{
    return have_same_steps(a, b, RECIPE_LET);
}

void recipe_copy(Recipe *recipe, const Recipe *from, RecipeKind kind)
{
    for (size_t i = 0; i < from->steps[kind].count; i++)
        recipe_add(recipe, kind, text_of(from->steps[kind].items[i]));
}

void recipe_forget(Recipe *recipe, RecipeKind kind)
{
    Strings *steps = &recipe->steps[kind];
    for (size_t i = 0; i < steps->count; i++)
        free((char *)steps->items[i]);
    free(steps->items);
    *steps = (Strings){0};
}

void recipe_free(Recipe *recipe)
{
    for (RecipeKind kind = 0; kind < RECIPE_KINDS; kind++)
        recipe_forget(recipe, kind);
}

bool recipe_has(const Recipe *recipe, RecipeKind kind, Text step)
{
    const Strings *steps = &recipe->steps[kind];
    for (size_t i = 0; i < steps->count; i++)
        if (text_is(step, steps->items[i]))
            return true;
    return false;
}

void recipe_add_once(Recipe *recipe, RecipeKind kind, Text step)
{
    if (!recipe_has(recipe, kind, step))
        recipe_add(recipe, kind, step);
}

void recipe_add_choice(Recipe *recipe, RecipeKind kind, const char *choices, int choice)
{
    Text rest = text_of(choices);
    for (int number = 1; rest.length; number++) {
        Text word = text_cut(&rest, '|');
        if (number == choice)
            recipe_add_once(recipe, kind, word);
    }
}

int recipe_choice(const Recipe *recipe, RecipeKind kind, const char *choices)
{
    const Strings *steps = &recipe->steps[kind];
    return steps->count == 1 ? choice_number(choices, steps->items[0]) : 0;
}

void recipe_add_unit(Recipe *recipe, Text name, Text unit)
{
    char *step = name_with_unit(name, unit);
    recipe_add_once(recipe, RECIPE_UNIT, text_of(step));
    free(step);
}

static bool starts_with_name(Text step, Text name)
{
    return step.length >= name.length && text_equal((Text){step.bytes, name.length}, name);
}

// Empty unless the step is of that column.
static Text unit_in_step(const char *step, Text name)
{
    if (!starts_with_name(text_of(step), name) || step[name.length] != '[')
        return text_of("");
    Text rest = text_of(step + name.length + 1), unit = text_cut(&rest, ']');
    return rest.length ? text_of("") : unit;
}

Text recipe_column_unit(const Recipe *recipe, Text name)
{
    const Strings *steps = &recipe->steps[RECIPE_UNIT];
    Text found = text_of("");
    for (size_t i = 0; i < steps->count; i++) {
        Text unit = unit_in_step(steps->items[i], name);
        if (!found.length)
            found = unit;
        else if (unit.length && !units_are_same(found, unit))
            return text_of("");
    }
    return found;
}

// It is the name alone, or with its unit spaced otherwise, as in DT [us/ft].
Text recipe_column_header(const Recipe *recipe, Text name)
{
    const Strings *steps = &recipe->steps[RECIPE_HEADER];
    for (size_t i = 0; i < steps->count; i++) {
        Text header = text_of(steps->items[i]);
        if (!starts_with_name(header, name))
            continue;
        Text rest = text_trim(text_after(header, name.length));
        bool is_unit = text_starts(rest, "[") && !text_has_any(text_after(rest, 1), "[");
        if (!rest.length || is_unit)
            return header;
    }
    return text_of("");
}

DepthStep recipe_depth_step(const Recipe *recipe)
{
    const Strings *steps = &recipe->steps[RECIPE_STEP];
    return steps->count ? depth_step_read(text_of(steps->items[0])) : (DepthStep){0};
}

bool recipe_unite(Recipe *recipe, const Recipe *other)
{
    bool define_alike = recipes_define_alike(recipe, other);
    for (RecipeKind kind = 0; kind < RECIPE_KINDS; kind++) {
        if (have_same_steps(recipe, other, kind))
            continue;
        if (kind == RECIPE_LET || kind >= RECIPE_WHERE) {
            recipe_forget(recipe, kind);
            continue;
        }
        for (size_t i = 0; i < other->steps[kind].count; i++)
            recipe_add_once(recipe, kind, text_of(other->steps[kind].items[i]));
    }
    return define_alike;
}

char *recipe_header(const Recipe *recipe)
{
    Buffer header = {0};
    buffer_puts(&header, BIAS_NAME);
    const char *lead = "(";
    for (RecipeKind kind = 0; kind < RECIPE_KINDS; kind++) {
        const Strings *steps = &recipe->steps[kind];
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
