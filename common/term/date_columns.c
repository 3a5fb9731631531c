#include "term/date_columns.h"

void record_date_columns(Recipe *recipe, const Program *program, const bool *sources)
{
    for (size_t i = 0; i < program->step_count; i++) {
        const Step *step = &program->steps[i];
        if (step->kind != STEP_COLUMN || step->as_written || !sources[step->column])
            continue;
        const Column *column = &program->table->columns[step->column];
        if (column->type == COLUMN_DATE)
            recipe_add_once(recipe, RECIPE_DAYS, column->name);
    }
}
