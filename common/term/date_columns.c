#include "term/date_columns.h"

static void record_zone(Recipe *recipe, const Column *column)
{
    if (column->clock != CLOCK_ZONED || isnan(column->zone_minutes))
        return;
    Buffer step = {0};
    buffer_printf(&step, "%ld=", lround(column->zone_minutes));
    buffer_put(&step, column->name);
    recipe_add_once(recipe, RECIPE_ZONE, buffer_text(&step));
    buffer_free(&step);
}

void record_date_columns(Recipe *recipe, const Program *program, const bool *sources)
{
    for (size_t i = 0; i < program->step_count; i++) {
        const Step *step = &program->steps[i];
        if (step->kind != STEP_COLUMN || !sources[step->column])
            continue;
        const Column *column = &program->table->columns[step->column];
        if (step->as_written)
            record_zone(recipe, column);
        else if (column->holds_truth)
            recipe_add_once(recipe, RECIPE_TRUTH, column->name);
        else if (column->type == COLUMN_DATE)
            recipe_add_once(recipe, RECIPE_DAYS, column->name);
    }
}
