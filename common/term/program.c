#include "term/program.h"

#include "base/memory.h"
#include "header/vocabulary.h"
#include "number/number.h"
#include "term/levels.h"

void program_init(Program *program, Table *table)
{
    *program = (Program){.table = table, .filter = NOT_FOUND, .from_user = true};
}

void program_free(Program *program)
{
    for (size_t i = 0; i < program->step_count; i++) {
        free(program->steps[i].spelling);
        free((char *)program->steps[i].label.bytes);
    }
    for (size_t i = 0; i < program->definition_count; i++) {
        term_free(program->definitions[i].name);
        term_free(program->definitions[i].term);
    }
    free(program->steps);
    free(program->label_columns);
    free(program->definitions);
    names_free(&program->step_keys);
}

static Definition *definition_of(const Program *program, Text name)
{
    bool names_a_column = table_column_named(program->table, name) != NOT_FOUND;
    for (size_t i = program->visible; i--;) {
        Text defined = program->definitions[i].name->text;
        bool is_another =
            names_a_column && table_column_named(program->table, defined) != NOT_FOUND;
        if (is_another ? text_equal(defined, name) : text_equal_ignoring_case(defined, name))
            return &program->definitions[i];
    }
    return NULL;
}

static bool is_name(const Program *program, Text text)
{
    return table_column_like(program->table, text) != NOT_FOUND || definition_of(program, text);
}

// A misspelt odd name is better answered with the right name than with the grammar.
static Term *explained(const Program *program, Term *term, Text text, Error *error)
{
    size_t nearest = term ? NOT_FOUND : names_nearest(&program->table->names, text);
    if (nearest != NOT_FOUND &&
        !text_starts(text, names_text(&program->table->names, nearest).bytes) &&
        text_has_any(names_text(&program->table->names, nearest), " (["))
        table_find(program->table, text, &nearest, error);
    return term;
}

Term *program_parse(const Program *program, Text text, Error *error)
{
    return is_name(program, text) ? term_column(text)
                                  : explained(program, term_parse(text, error), text, error);
}

Term *program_parse_item(const Program *program, Text *rest, Error *error)
{
    enum { MOST_COMMAS_IN_A_NAME = 8 };
    Text after = *rest, first = text_trim(text_cut(&after, ','));
    Text name = first, beyond = after;
    for (size_t commas = 0; commas < MOST_COMMAS_IN_A_NAME && beyond.length; commas++) {
        Text next = text_cut(&beyond, ','),
             longer = text_trim(text_between(rest->bytes, next.bytes + next.length));
        if (table_column_named(program->table, longer) != NOT_FOUND) {
            name = longer;
            after = beyond;
        }
    }
    if (!is_name(program, name))
        return explained(program, term_parse_item(rest, error), first, error);
    *rest = after;
    return term_column(name);
}

// Frees the header.
static size_t column_of_header(const Program *program, char *header)
{
    size_t column = table_column_named(program->table, text_of(header));
    free(header);
    return column;
}

// A design has each term ready made, under its spelling, perhaps within a role.
static size_t ready_made(const Program *program, const Term *term)
{
    char *spelling = term_spelling(term);
    size_t column = table_column_named(program->table, text_of(spelling));
    if (column == NOT_FOUND && term->kind == TERM_COLUMN)
        column = table_column_named(program->table, term->text);
    if (column == NOT_FOUND)
        column = column_of_header(program, string_printf("cat(%s)", spelling));
    for (Tag tag = 0; tag < TAG_KINDS; tag++)
        if (column == NOT_FOUND && tag_meanings[tag].is_role)
            column = column_of_header(program, header_make(tag, spelling));
    free(spelling);
    return column;
}

static bool has_ingredients(const Program *program, const Term *term)
{
    if (!term || term->kind != TERM_COLUMN)
        return !term ||
               (has_ingredients(program, term->left) && has_ingredients(program, term->right));
    return definition_of(program, term->text) || ready_made(program, term) != NOT_FOUND;
}

// The table's column that holds the whole term, or NOT_FOUND.
static size_t column_holding(const Program *program, const Term *term)
{
    if (term->kind != TERM_COLUMN)
        return has_ingredients(program, term) ? NOT_FOUND : ready_made(program, term);
    if (definition_of(program, term->text))
        return NOT_FOUND;
    size_t column = ready_made(program, term);
    return column != NOT_FOUND ? column : table_column_like(program->table, term->text);
}

// The same, seen through definitions that only rename. With `use`, they count as used.
static size_t plain_column(Program *program, const Term *term, bool use)
{
    Definition *definition = term->kind == TERM_COLUMN ? definition_of(program, term->text) : NULL;
    if (!definition)
        return column_holding(program, term);
    size_t visible = program->visible;
    program->visible = (size_t)(definition - program->definitions);
    size_t column = plain_column(program, definition->term, use);
    program->visible = visible;
    definition->used |= use;
    return column;
}

bool program_defines(const Program *program, const Term *term)
{
    if (!term)
        return false;
    if (term->kind == TERM_COLUMN)
        return definition_of(program, term->text) != NULL;
    return program_defines(program, term->left) || program_defines(program, term->right);
}

bool program_has(Program *program, const Term *term)
{
    if (!term || column_holding(program, term) != NOT_FOUND)
        return true;
    if (term->kind != TERM_COLUMN)
        return program_has(program, term->left) && program_has(program, term->right);
    const Definition *definition = definition_of(program, term->text);
    if (!definition)
        return false;
    size_t visible = program->visible;
    program->visible = (size_t)(definition - program->definitions);
    bool has_sources = program_has(program, definition->term);
    program->visible = visible;
    return has_sources;
}

bool program_is_text(Program *program, const Term *term)
{
    size_t column = plain_column(program, term, false);
    return column != NOT_FOUND && program->table->columns[column].type == COLUMN_TEXT;
}

static size_t add_step(Program *program, Step step, const Term *term)
{
    Buffer key = {0};
    buffer_printf(&key, "%d %zu %zu %zu %a ", step.kind, step.left, step.right, step.column,
                  step.number);
    buffer_put(&key, step.label);
    size_t number = names_add(&program->step_keys, buffer_text(&key));
    buffer_free(&key);
    if (number == program->step_count) {
        step.spelling = term_spelling(term);
        step.label.bytes = text_copy(step.label);
        step.no_null = INFINITY;
        step.lows = EMPTY_NULL_WATCH;
        APPEND(program->steps, program->step_count, step);
    }
    return number;
}

static bool use_column(Program *program, Term *term, size_t column, Error *error)
{
    Definition *definition = term->kind == TERM_COLUMN ? definition_of(program, term->text) : NULL;
    if (definition)
        term_set_text(term, definition->name->text);
    else if (term->kind == TERM_COLUMN && ready_made(program, term) == NOT_FOUND)
        term_set_text(term, program->table->columns[column].name);
    return table_use(program->table, column, error);
}

static bool bind_term(Program *program, Term *term, size_t *step, Error *error);

static bool bind_definition(Program *program, Term *term, size_t *step, Error *error)
{
    Definition *definition = definition_of(program, term->text);
    if (!definition)
        return table_find(program->table, term->text, step, error); // fails, with a suggestion
    term_set_text(term, definition->name->text);
    size_t visible = program->visible;
    program->visible = (size_t)(definition - program->definitions);
    bool ok = definition->step != NOT_FOUND ||
              bind_term(program, definition->term, &definition->step, error);
    program->visible = visible;
    *step = definition->step;
    return ok;
}

static bool bind_label_test(Program *program, Term *term, size_t *step, Error *error)
{
    const Term *literal = term->right;
    if (program->from_user && literal->bare && literal->kind == TERM_LITERAL &&
        table_column_named(program->table, literal->text) != NOT_FOUND)
        return fail_usage(
            error,
            "the right side of = is a literal, but %s is a column\n"
            "For the label, write it in quotes. To compare two columns of numbers, write a-b=0.",
            SHOWN(literal->text));
    Operand operand;
    if (!program_add_labels(program, term->left, &operand, error))
        return false;
    if (operand.step != NOT_FOUND)
        return fail_usage(error, "\"%s\" is text, and is compared with a number that is computed",
                          SHOWN(literal->text));
    Buffer scratch = {0};
    NumberString number = number_string(literal->number);
    Text label = label_normalised(
        literal->kind == TERM_LITERAL ? literal->text : text_of(number.string), '.', &scratch);
    Step test = {.kind = TERM_LITERAL, .column = operand.column, .label = label};
    *step = add_step(program, test, term->left);
    program->steps[*step].must_match |= program->from_user;
    buffer_free(&scratch);
    if (term->kind == TERM_IS_NOT)
        *step = add_step(program, (Step){.kind = TERM_NOT, .left = *step, .right = *step}, term);
    return true;
}

static bool bind_term(Program *program, Term *term, size_t *step, Error *error)
{
    Step made = {.kind = term->kind, .number = term->number};
    size_t column = plain_column(program, term, true);
    if (column != NOT_FOUND) {
        made = (Step){.kind = TERM_COLUMN, .column = column};
        if (!use_column(program, term, column, error))
            return false;
    } else if (term->kind == TERM_COLUMN) {
        return bind_definition(program, term, step, error);
    } else if (term->kind == TERM_CAT || term->kind == TERM_POLY) {
        return fail_usage(
            error,
            "cat() and poly() make whole predictors, and cannot stand where a number should");
    } else if ((term->kind == TERM_IS || term->kind == TERM_IS_NOT) &&
               (term->right->kind == TERM_LITERAL || program_is_text(program, term->left))) {
        return bind_label_test(program, term, step, error);
    } else if (term->left) {
        if (!bind_term(program, term->left, &made.left, error) ||
            (term->right && !bind_term(program, term->right, &made.right, error)))
            return false;
        made.right = term->right ? made.right : made.left;
    }
    *step = add_step(program, made, term);
    return true;
}

bool program_add_numbers(Program *program, Term *term, Operand *operand, Error *error)
{
    if (!bind_term(program, term, &operand->step, error))
        return false;
    const Step *step = &program->steps[operand->step];
    operand->column = step->kind == TERM_COLUMN ? step->column : NOT_FOUND;
    return true;
}

bool program_add_labels(Program *program, Term *term, Operand *operand, Error *error)
{
    term = term->kind == TERM_CAT ? term->left : term;
    *operand = (Operand){plain_column(program, term, true), NOT_FOUND};
    if (operand->column == NOT_FOUND)
        return program_add_numbers(program, term, operand, error);
    if (!context_trusts(program->table->context, GUARD_CODE))
        APPEND(program->label_columns, program->label_count, operand->column);
    return use_column(program, term, operand->column, error);
}

bool program_add_values(Program *program, Term *term, Operand *operand, Error *error)
{
    bool labels = term->kind == TERM_CAT || program_is_text(program, term);
    return (labels ? program_add_labels : program_add_numbers)(program, term, operand, error);
}

bool program_add_filter(Program *program, Term *term, Error *error)
{
    bool ok = bind_term(program, term, &program->filter, error);
    program->filter_steps = program->step_count;
    program->filter_labels = program->label_count;
    return ok;
}

void program_mark_sources(const Program *program, Operand operand, bool *sources)
{
    if (operand.column != NOT_FOUND) {
        sources[operand.column] = true;
        return;
    }
    bool *needed = NEW(bool, operand.step + 1);
    needed[operand.step] = true;
    for (size_t i = operand.step + 1; i--;) {
        const Step *step = &program->steps[i];
        if (needed[i] && (step->kind == TERM_COLUMN || step->kind == TERM_LITERAL))
            sources[step->column] = true;
        else if (needed[i] && step->kind != TERM_NUMBER)
            needed[step->left] = needed[step->right] = true;
    }
    free(needed);
}

bool program_finish(const Program *program, Error *error)
{
    const Table *table = program->table;
    for (const Step *step = program->steps; step < program->steps + program->step_count; step++) {
        if (step->kind == TERM_COLUMN && !context_trusts(table->context, GUARD_NULL) &&
            step->lows.least < step->no_null &&
            !null_watch_judge(&step->lows, table->columns[step->column].name, error))
            return false;
        if (step->must_match && !step->tally &&
            !context_trusts(program->table->context, GUARD_LABEL))
            return fail(error,
                        "%s: column %s: no row has the label \"%s\"\n"
                        "Check its spelling and case, or say --trust=label if it may be absent.",
                        table->name, SHOWN(table->columns[step->column].name), SHOWN(step->label));
        if (step->kind > TERM_LITERAL && step->tally)
            context_note(program->table->context,
                         "%s is undefined in %zu row%s, and is left missing there",
                         SHOWN_STRING(step->spelling), step->tally, plural(step->tally));
    }
    if (program->filter != NOT_FOUND)
        context_note(
            program->table->context,
            "--where kept %zu row%s and left out %zu: it is false in %zu, and missing in %zu",
            table->rows, plural(table->rows), program->filter_false + program->filter_missing,
            program->filter_false, program->filter_missing);
    return true;
}
