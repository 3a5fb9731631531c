#include "gaps.h"

#include "base/memory.h"
#include "base/short_list.h"

typedef struct {
    Gaps *gaps;
    const Program *program;
    const Frame *frame;
    const Block *block;
    size_t row;
} Search;

static void blame_column(const Search *search, size_t column)
{
    bool *is_blamed = &search->gaps->columns[column];
    if (!*is_blamed)
        *is_blamed = !block_label(search->block, search->row, column).length;
}

static bool has_value(const Search *search, size_t number)
{
    const Step *step = &search->program->steps[number];
    if (step->feeds_window)
        return false; // for all we know, since it was worked out in another frame
    if (!gives_labels(step))
        return !isnan(frame_values(search->frame, number)[search->row]);
    NumberString room;
    Operand operand = {NOT_FOUND, number};
    return frame_label(search->frame, search->block, operand, search->row, &room).length > 0;
}

// A gap that coalesce() has filled is not to blame.
static void blame_step(const Search *search, size_t number)
{
    Gaps *gaps = search->gaps;
    if (gaps->visits[number] == gaps->visit || has_value(search, number))
        return;
    gaps->visits[number] = gaps->visit;
    const Step *step = &search->program->steps[number];
    if (step->column != NOT_FOUND)
        blame_column(search, step->column);
    for (size_t i = 0; i < step->count; i++)
        blame_step(search, step->arguments[i]);
}

static void blame_operand(const Search *search, Operand operand)
{
    if (operand.step == NOT_FOUND)
        blame_column(search, operand.column);
    else
        blame_step(search, operand.step);
}

void gaps_find(Gaps *gaps, const Inputs *inputs, const Frame *frame, const Block *block,
               const Predicted *predicted)
{
    const Program *program = &inputs->program;
    if (!gaps->columns) {
        gaps->columns = NEW(bool, program->table->width);
        gaps->visits = NEW(size_t, program->step_count);
    }
    for (size_t row = 0; row < block->rows; row++) {
        if (has_prediction(predicted, row) || !block_keeps(block, row))
            continue;
        Search search = {gaps, program, frame, block, row};
        gaps->visit++;
        for (size_t i = 0; i < inputs->number_count; i++)
            blame_operand(&search, inputs->numbers[i].operand);
        for (size_t i = 0; i < inputs->label_count; i++)
            blame_operand(&search, inputs->labels[i].operand);
    }
}

void gaps_merge(Gaps *all, const Gaps *own, const Table *table)
{
    if (!own->columns)
        return;
    if (!all->columns)
        all->columns = NEW(bool, table->width);
    for (size_t column = 0; column < table->width; column++)
        if (own->columns[column])
            all->columns[column] = true;
}

char *gaps_told(const Gaps *gaps, const Table *table)
{
    ShortList list = {0};
    for (size_t column = 0; gaps->columns && column < table->width; column++)
        if (gaps->columns[column])
            short_list_add(&list, table->columns[column].name);
    char *told =
        string_printf("%s%s", list.count ? "; empty in them: " : "", short_list_finish(&list));
    short_list_free(&list);
    return told;
}

void gaps_free(Gaps *gaps)
{
    free(gaps->columns);
    free(gaps->visits);
}
