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

// Takes [UNIT] off the end of a step, and returns the unit.
static Text cut_unit(Text *step)
{
    const char *opening = memrchr(step->bytes, '[', step->length);
    const char *end = step->bytes + step->length;
    if (!step->length || !opening || end[-1] != ']')
        return text_of("");
    *step = text_between(step->bytes, opening);
    return text_between(opening + 1, end - 1);
}

static Text unit_of(const char *step)
{
    Text text = text_of(step);
    return cut_unit(&text);
}

static void index_column(StepIndex *index, Text name, const char *step)
{
    size_t known = index->columns.count, place = names_add(&index->columns, name);
    if (place == known)
        APPEND(index->of_column, known, step);
    const char *earlier = index->of_column[place];
    if (earlier && !units_are_same(unit_of(earlier), unit_of(step)))
        index->of_column[place] = NULL;
}

void recipe_add(Recipe *recipe, RecipeKind kind, Text step)
{
    Strings *steps = &recipe->steps[kind];
    const char *copy = text_copy(step);
    APPEND(steps->items, steps->count, copy);
    names_add(&recipe->indexes[kind].steps, step);
    if (kind != RECIPE_UNIT && kind != RECIPE_HEADER)
        return;
    // A header is the name alone, or has its unit spaced otherwise, as in DT [us/ft].
    cut_unit(&step);
    index_column(&recipe->indexes[kind], kind == RECIPE_HEADER ? text_trim(step) : step, copy);
}

void recipe_add_escaped(Recipe *recipe, RecipeKind kind, Text escaped)
{
    Buffer step = {0};
    unescape_text(&step, escaped);
    recipe_add(recipe, kind, buffer_text(&step));
    buffer_free(&step);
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
    StepIndex *index = &recipe->indexes[kind];
    names_free(&index->steps);
    names_free(&index->columns);
    free(index->of_column);
    *index = (StepIndex){0};
}

void recipe_free(Recipe *recipe)
{
    for (RecipeKind kind = 0; kind < RECIPE_KINDS; kind++)
        recipe_forget(recipe, kind);
}

bool recipe_has(const Recipe *recipe, RecipeKind kind, Text step)
{
    return names_find(&recipe->indexes[kind].steps, step) != NOT_FOUND;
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

// Empty if there is none.
static const char *step_of_column(const StepIndex *index, Text name)
{
    size_t place = names_find(&index->columns, name);
    return place == NOT_FOUND || !index->of_column[place] ? "" : index->of_column[place];
}

Text recipe_column_unit(const Recipe *recipe, Text name)
{
    return unit_of(step_of_column(&recipe->indexes[RECIPE_UNIT], name));
}

Text recipe_column_header(const Recipe *recipe, Text name)
{
    if (recipe_has(recipe, RECIPE_HEADER, name))
        return name;
    return text_of(step_of_column(&recipe->indexes[RECIPE_HEADER], name));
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
        if (kind >= RECIPE_ASKED || have_same_steps(recipe, other, kind))
            continue;
        if (kind == RECIPE_LET || kind == RECIPE_WHERE) {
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
    if (header.length > strlen(BIAS_NAME))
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
