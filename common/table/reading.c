#include "table/reading.h"

// Depth[m] beside Depth[ft] goes by its whole name, so no other unit can be taken for it.
static bool has_unit_to_record(const Column *column)
{
    return column->type == COLUMN_NUMBER && column->unit && unit_is_stated(text_of(column->unit)) &&
           !text_equal(column->name, column->whole_name);
}

void table_record_reading(const Table *table, Recipe *recipe)
{
    for (size_t i = 0; i < table->width; i++) {
        const Column *column = &table->columns[i];
        if (table->used[i] && column->type == COLUMN_DATE)
            recipe_add_choice(recipe, RECIPE_DATES, DATE_ORDERS, (int)column->date_order);
        if (table->used[i] && has_unit_to_record(column))
            recipe_add_unit(recipe, column->name, text_of(column->unit));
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
