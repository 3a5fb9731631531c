#include "table/reading.h"

// Depth[m] beside Depth[ft] goes by its whole name, so no other unit can be taken for it.
static bool has_unit_to_record(const Column *column)
{
    return column->type == COLUMN_NUMBER && column->unit && unit_is_stated(text_of(column->unit)) &&
           !text_equal(column->name, column->whole_name);
}

// An export works on the user's own table, and so must know how that has the column.
static void record_unit(Recipe *recipe, const Column *column)
{
    recipe_add_unit(recipe, column->name, text_of(column->unit));
    char *usual = name_with_unit(column->name, text_of(column->unit));
    if (!text_is(column->header, usual))
        recipe_add_once(recipe, RECIPE_HEADER, column->header);
    free(usual);
    if (column->cell_unit && strcmp(column->cell_unit, "%") == 0)
        recipe_add_once(recipe, RECIPE_PERCENT, column->name);
}

void table_record_reading(const Table *table, Recipe *recipe)
{
    for (size_t i = 0; i < table->width; i++) {
        const Column *column = &table->columns[i];
        if (table->used[i] && column->type == COLUMN_DATE)
            recipe_add_choice(recipe, RECIPE_DATES, DATE_ORDERS, (int)column->date_order);
        if (table->used[i] && has_unit_to_record(column))
            record_unit(recipe, column);
    }
    recipe_add_choice(recipe, RECIPE_CENSORED, CENSORED_CHOICES, table->options.censored);
}

void options_replay_reading(TableOptions *options, const Recipe *recipe)
{
    options->recorded_dates = recipe_choice(recipe, RECIPE_DATES, DATE_ORDERS);
    if (!options->censored)
        options->censored = recipe_choice(recipe, RECIPE_CENSORED, CENSORED_CHOICES);
}

void table_replay_codes(Table *table, const Recipe *recipe)
{
    Column *columns = table->files[0]->dialect.columns;
    for (size_t i = 0; i < table->width; i++) {
        columns[i].has_codes = false;
        columns[i].codes_are_known = true;
    }
    const Strings *names = &recipe->steps[RECIPE_CODES];
    for (size_t i = 0; i < names->count; i++) {
        size_t column = table_column_like(table, text_of(names->items[i]));
        if (column != NOT_FOUND)
            columns[column].has_codes = true;
    }
}
