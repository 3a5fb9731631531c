#include "term/program.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "header/vocabulary.h"
#include "term/windows.h"

void program_init(Program *program, Table *table)
{
    *program = (Program){.table = table, .filter = NOT_FOUND, .from_user = true};
    for (size_t column = 0; column < table->width; column++)
        if (header_is_bias(table->columns[column].name))
            program->reads_design = true;
}

void program_init_like(Program *program, const Program *other)
{
    program_init(program, other->table);
    for (size_t i = 0; i < other->definition_count; i++) {
        Definition copy = {term_copy(other->definitions[i].name),
                           term_copy(other->definitions[i].term), NOT_FOUND};
        APPEND(program->definitions, program->definition_count, copy);
    }
    program->visible = program->definition_count;
    program->group = other->group ? term_copy(other->group) : NULL;
    program->positions = other->positions ? term_copy(other->positions) : NULL;
    program->from_user = other->from_user;
    program->reads_design = other->reads_design;
}

void step_free(Step *step)
{
    free(step->arguments);
    free(step->title);
    free((char *)step->label.bytes);
    names_free(&step->listed);
}

void program_free(Program *program)
{
    for (size_t i = 0; i < program->step_count; i++)
        step_free(&program->steps[i]);
    for (size_t i = 0; i < program->definition_count; i++) {
        term_free(program->definitions[i].name);
        term_free(program->definitions[i].term);
    }
    free(program->steps);
    free(program->label_columns);
    free(program->definitions);
    names_free(&program->step_keys);
    names_free(&program->named_labels);
    term_free(program->group);
    term_free(program->positions);
    window_stage_free(program->windows);
}

static bool finish_step(const Table *table, const Step *step, Error *error)
{
    const Context *context = table->context;
    if (step->kind == STEP_COLUMN && !context_trusts(context, GUARD_NULL))
        return null_watch_judge(&step->nulls, table->columns[step->column].name, error);
    if (step->must_match && !step->tally && !context_trusts(context, GUARD_LABEL))
        return fail(error,
                    "%s: column %s: no row has the label \"%s\"\n"
                    "Check its spelling and case, or say --trust=label if it may be absent.",
                    table->name, SHOWN_STRING(step->title), SHOWN(step->label));
    return true;
}

static void note_undefined(const Program *program)
{
    const Step *first = NULL;
    ShortList others = {0};
    for (const Step *step = program->steps; step < program->steps + program->step_count; step++) {
        if (step->kind != STEP_CALL || !step->tally)
            continue;
        char *entry = string_printf("%s in %zu", step->title, step->tally);
        if (first)
            short_list_add(&others, text_of(entry));
        else
            first = step;
        free(entry);
    }
    if (first)
        context_note(program->table->context,
                     "%s is undefined in %zu row%s, and is left missing there%s%s",
                     SHOWN_STRING(first->title), first->tally, plural(first->tally),
                     others.count ? "; so is " : "", short_list_finish(&others));
    short_list_free(&others);
}

bool program_finish(const Program *program, Error *error)
{
    const Table *table = program->table;
    for (size_t i = 0; i < program->step_count; i++)
        if (!finish_step(table, &program->steps[i], error))
            return false;
    note_undefined(program);
    windows_note(program);
    if (program->filter != NOT_FOUND)
        context_note(
            table->context,
            "--where kept %zu row%s and left out %zu: it is false in %zu, and missing in %zu",
            table->rows, plural(table->rows), program->filter_false + program->filter_missing,
            program->filter_false, program->filter_missing);
    return true;
}
