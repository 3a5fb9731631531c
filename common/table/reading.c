#include "table/reading.h"

void table_record_reading(const Table *table, Recipe *recipe)
{
    for (size_t i = 0; i < table->width; i++) {
        const Column *column = &table->columns[i];
        if (table->used[i] && column->type == COLUMN_DATE)
            recipe_add_choice(recipe, RECIPE_DATES, DATE_ORDERS, (int)column->date_order);
    }
    recipe_add_choice(recipe, RECIPE_CENSORED, CENSORED_CHOICES, table->options.censored);
}

void options_replay_reading(TableOptions *options, const Recipe *recipe)
{
    options->recorded_dates = recipe_choice(recipe, RECIPE_DATES, DATE_ORDERS);
    if (!options->censored)
        options->censored = recipe_choice(recipe, RECIPE_CENSORED, CENSORED_CHOICES);
}
