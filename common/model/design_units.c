#include "model/design_units.h"

#include "term/program.h"
#include "unit/units.h"

// What a term sees of a recipe: the columns, and the first so many definitions.
typedef struct {
    const Recipe *recipe;
    size_t visible;
} RecipeScope;

static RecipeScope whole_scope(const Recipe *recipe)
{
    return (RecipeScope){recipe, recipe->steps[RECIPE_LET].count};
}

// The term that defines a name, with the scope narrowed to what that sees; or NULL. The caller
// frees it.
static Term *enter_definition(RecipeScope *scope, const Term *name)
{
    for (size_t i = scope->visible; i--;) {
        Term *defined = definition_of(scope->recipe->steps[RECIPE_LET].items[i], name->text);
        if (defined) {
            scope->visible = i;
            return defined;
        }
    }
    return NULL;
}

Text recipe_unit_within(const Recipe *recipe, const Term *term, size_t visible)
{
    if (term->kind != TERM_COLUMN || !recipe->steps[RECIPE_UNIT].count)
        return text_of("");
    RecipeScope scope = {recipe, visible};
    Term *defined = enter_definition(&scope, term);
    if (!defined)
        return recipe_column_unit(recipe, term->text);
    Text unit = recipe_unit_within(recipe, defined, scope.visible);
    term_free(defined);
    return unit;
}

Text recipe_unit(const Recipe *recipe, const Term *term)
{
    return recipe_unit_within(recipe, term, whole_scope(recipe).visible);
}

static bool check_name(const Term *name, RecipeScope own, RecipeScope other, const char *whose,
                       Error *error)
{
    Text ours = recipe_unit_within(own.recipe, name, own.visible);
    Text theirs = recipe_unit_within(other.recipe, name, other.visible);
    if (!ours.length || !theirs.length || units_are_same(ours, theirs))
        return true;
    return fail(error,
                "%s has the unit %s here, but %s in %s, and a design cannot be converted\n"
                "Read the tables or logs together, or convert one with rg-design --let. "
                "If the units are the same, say --trust=units.",
                SHOWN(name->text), SHOWN(theirs), SHOWN(ours), whose);
}

// Where both define a name alike, what it is made of must have the same units too.
static bool check_term(const Term *term, RecipeScope own, RecipeScope other, const char *whose,
                       Error *error)
{
    for (size_t i = 0; i < term->count; i++)
        if (!check_term(term->arguments[i], own, other, whose, error))
            return false;
    if (term->kind != TERM_COLUMN)
        return true;
    if (!check_name(term, own, other, whose, error))
        return false;
    Term *ours = enter_definition(&own, term), *theirs = enter_definition(&other, term);
    bool are_alike = ours && theirs && term_equal(ours, theirs);
    bool ok = !are_alike || check_term(ours, own, other, whose, error);
    term_free(ours);
    term_free(theirs);
    return ok;
}

bool design_check_units(const Design *design, const Recipe *other, const char *whose,
                        const Context *context, Error *error)
{
    if (!other->steps[RECIPE_UNIT].count || context_trusts(context, GUARD_UNITS))
        return true;
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (is_fitted(column) && !check_term(column->term, whole_scope(&design->recipe),
                                             whole_scope(other), whose, error))
            return false;
    }
    return true;
}

bool design_check_recipe(const Design *design, const Recipe *other, const char *whose,
                         const Context *context, Error *error)
{
    if (!design_check_units(design, other, whose, context, error))
        return false;
    return context_trusts(context, GUARD_WINDOW) ||
           depth_step_check(recipe_depth_step(other), recipe_depth_step(&design->recipe), whose,
                            error);
}

static void add_units_of(Recipe *named, const Recipe *recipe, const Term *term)
{
    for (size_t i = 0; i < term->count; i++)
        add_units_of(named, recipe, term->arguments[i]);
    Text unit = recipe_unit(recipe, term);
    if (unit.length)
        recipe_add_unit(named, term->text, unit);
}

bool design_unite_recipe(Design *design, const Recipe *other)
{
    Recipe *own = &design->recipe;
    if (recipes_define_alike(own, other))
        return recipe_unite(own, other);
    Recipe named = {0};
    for (size_t i = 0; i < design->count; i++) {
        if (!is_fitted(&design->columns[i]))
            continue;
        add_units_of(&named, own, design->columns[i].term);
        add_units_of(&named, other, design->columns[i].term);
    }
    recipe_unite(own, other);
    recipe_forget(own, RECIPE_UNIT);
    recipe_copy(own, &named, RECIPE_UNIT);
    recipe_free(&named);
    return false;
}
