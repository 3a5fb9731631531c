#include "model/conversions.h"

#include "model/design_units.h"
#include "term/scope.h"

static const char the_model[] = "the model";

// What a name means on each side: in the table's program, and in the model's recipe.
typedef struct {
    Scope scope;
    const Recipe *recipe;
    size_t visible; // of the recipe's definitions
} Sides;

static Text unit_of_column(const Table *table, size_t column)
{
    const char *unit = column == NOT_FOUND ? NULL : table->columns[column].unit;
    return text_of(unit ? unit : "");
}

Text unit_in_table(const Program *program, const Term *name)
{
    if (name->kind != TERM_COLUMN)
        return text_of("");
    return unit_of_column(program->table, scope_column(scope_of(program), name));
}

static bool reconcile(const Table *table, Text name, Text own, Text modelled,
                      Conversion *conversion, Error *error)
{
    if (units_reconcile(name, own, modelled, the_model, table->context, conversion, error))
        return true;
    error_prefix(error, "%s: ", table->name);
    return false;
}

// The same steps as unit_convert takes.
static void wrap_in_conversion(Term *name, Conversion conversion)
{
    Term *term = term_operation(TERM_MULTIPLY, term_copy(name), term_number(conversion.multiplier));
    if (conversion.offset != 0)
        term = term_operation(TERM_ADD, term, term_number(conversion.offset));
    term_replace(name, term_operation(TERM_DIVIDE, term, term_number(conversion.divisor)));
}

// A column of no unit is taken to be in the model's, so a later file that has one is brought to it.
static bool presume_unit(Table *table, size_t column, Text modelled, Error *error)
{
    char *unit = text_copy(modelled);
    bool ok = table_want_unit(table, column, unit, the_model, error);
    free(unit);
    return ok;
}

// Through the functions that keep a range, or whose inverse gives it back.
void presume_range(const Program *program, const Term *term, Extent range)
{
    for (; term->kind == TERM_CALL; term = term->arguments[0]) {
        if (term_calls(term, "log"))
            range = (Extent){exp(range.least), exp(range.most)};
        else if (term_calls(term, "log10"))
            range = (Extent){pow(10, range.least), pow(10, range.most)};
        else if (!text_is_any_of(text_of(term->function->name),
                                 "clip|coalesce|spline|smooth|trail|lag"))
            return;
    }
    size_t column = scope_column(scope_of(program), term);
    if (column == NOT_FOUND)
        return;
    Extent *known = &program->table->files[0]->dialect.columns[column].wanted_range;
    if (known->least < known->most)
        range = (Extent){fmin(known->least, range.least), fmax(known->most, range.most)};
    *known = range;
}

static bool convert_name(Term *name, Sides sides, Error *error)
{
    Table *table = sides.scope.program->table;
    Text modelled = recipe_unit_within(sides.recipe, name, sides.visible);
    size_t column = modelled.length ? scope_column(sides.scope, name) : NOT_FOUND;
    if (column == NOT_FOUND)
        return true;
    table_column_type(table, column); // which may find a unit in cells further down
    Text own = unit_of_column(table, column);
    if (!own.length)
        return presume_unit(table, column, modelled, error);
    Conversion conversion;
    if (!reconcile(table, name->text, own, modelled, &conversion, error))
        return false;
    if (conversion.changes)
        wrap_in_conversion(name, conversion);
    return true;
}

static bool convert_names(Term *term, Sides sides, Error *error)
{
    if (term->kind == TERM_COLUMN)
        return convert_name(term, sides, error);
    for (size_t i = 0; i < term->count; i++)
        if (!convert_names(term->arguments[i], sides, error))
            return false;
    return true;
}

// A design has its terms ready made, in the units of its own recipe.
static bool check_design(const Table *table, const Design *design, Error *error)
{
    size_t bias = table_column_named(table, text_of(BIAS_NAME));
    if (bias == NOT_FOUND)
        return true;
    Recipe applied = {0};
    recipe_read_header(&applied, table->columns[bias].name);
    bool ok = design_check_recipe(design, &applied, the_model, table->context, error);
    recipe_free(&applied);
    if (!ok)
        error_prefix(error, "%s: ", table->name);
    return ok;
}

// A definition that only renames is left alone, and its name is converted wherever that is used.
bool convert_definitions(Program *program, const Design *design, Error *error)
{
    for (size_t i = 0; i < program->definition_count; i++) {
        Definition *definition = &program->definitions[i];
        if (!definition->recorded || definition->term->kind == TERM_COLUMN)
            continue;
        Sides sides = {scope_within(scope_of(program), definition), &design->recipe,
                       definition->place};
        if (!convert_names(definition->term, sides, error))
            return false;
    }
    return check_design(program->table, design, error);
}

Term *term_in_model_units(const Term *term, const Program *program, const Design *design,
                          Error *error)
{
    Sides sides = {scope_of(program), &design->recipe, design->recipe.steps[RECIPE_LET].count};
    Term *copy = term_copy(term);
    if (convert_names(copy, sides, error))
        return copy;
    term_free(copy);
    return NULL;
}

Term *target_beside_predictions(const Predictor *predictor, const Program *program, Error *error)
{
    if (predictor->unit.length)
        return term_copy(predictor->target);
    return term_in_model_units(predictor->target, program, predictor->design, error);
}

bool predict_in_table_unit(Predictor *predictor, const Program *program, size_t filled,
                           Error *error)
{
    Text modelled = predictor->unit, own = unit_of_column(program->table, filled);
    if (own.length)
        predictor->unit = own;
    if (!modelled.length)
        return true;
    if (!own.length) {
        // This refuses a unit that cannot be reconciled, and settles one that is not yet known.
        Term *target = term_in_model_units(predictor->target, program, predictor->design, error);
        if (!target)
            return false;
        term_free(target);
        own = unit_in_table(program, predictor->target);
    } else if (!reconcile(program->table, program->table->columns[filled].name, own, modelled,
                          &(Conversion){0}, error)) {
        return false;
    }
    if (own.length)
        predictor->unit = own;
    unit_conversion(modelled, own, &predictor->to_unit);
    return true;
}
