#include "dots.h"

#include "base/memory.h"
#include "header/vocabulary.h"
#include "sniff/names.h"
#include "term/categories.h"

typedef struct {
    const Program *program;
    Term **columns;
    size_t count;
} Defaults;

bool any_has_dot(Term *const *terms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (term_contains(terms[i], TERM_EACH))
            return true;
    return false;
}

// These say all that their argument does, which beside them would be aliased.
static bool is_stand_in(const Term *term)
{
    return term_is_plain_category(term) || term_calls(term, "lump") || term_calls(term, "impute");
}

static void mark_stood_in_for(const Program *program, const Term *term, bool *marked)
{
    const Term *inner = term;
    while (is_stand_in(inner))
        inner = inner->arguments[0];
    if (inner != term && inner->kind == TERM_COLUMN &&
        table_column_like(program->table, inner->text) != NOT_FOUND)
        marked[table_column_like(program->table, inner->text)] = true;
}

static void admit_default(Defaults *defaults, size_t place)
{
    const Table *table = defaults->program->table;
    const Column *column = &table->columns[place];
    if (is_row_index(column->name))
        context_note(table->context,
                     "column %zu has no name of its own, and is left out as a row index",
                     place + 1);
    else if (header_tag(column->name, NULL) != TAG_NONE)
        context_note(table->context, "%s was written by rg-tools, and is no default predictor",
                     SHOWN(column->name));
    else
        APPEND(defaults->columns, defaults->count, term_column(column->name));
}

static void list_defaults(Defaults *defaults, const bool *taken, Term *const *typed,
                          size_t typed_count)
{
    const Table *table = defaults->program->table;
    bool *left_out = COPY_OF(taken, table->width);
    for (size_t i = 0; i < typed_count; i++)
        mark_stood_in_for(defaults->program, typed[i], left_out);
    for (size_t place = 0; place < table->width; place++)
        if (!left_out[place])
            admit_default(defaults, place);
    free(left_out);
}

// Whether a call or an operation that has the dot in it suits a column of that type.
static bool suits(const Term *term, bool is_text)
{
    if (!is_text)
        return !term_calls(term, "lump");
    if (term->kind == TERM_MULTIPLY)
        return term_contains(term, TERM_COLUMN);
    return term->function->takes_category;
}

static Term *with_column(const Term *term, const Term *column, bool is_text)
{
    if (term->kind == TERM_EACH)
        return term_copy(column);
    if (!term_contains(term, TERM_EACH))
        return term_copy(term);
    if (!suits(term, is_text))
        for (size_t i = 0; i < term->count; i++)
            if (term_contains(term->arguments[i], TERM_EACH))
                return with_column(term->arguments[i], column, is_text);
    Term *copy = term_copy(term);
    for (size_t i = 0; i < term->count; i++)
        term_replace(copy->arguments[i], with_column(term->arguments[i], column, is_text));
    return copy;
}

static Term *with_default(const Defaults *defaults, const Term *term, size_t place)
{
    const Term *column = defaults->columns[place];
    return with_column(term, column, program_is_text(defaults->program, column));
}

// Within pairs(), a dot gives more arguments instead of more terms.
static Term *pairs_without_dots(const Defaults *defaults, const Term *pairs)
{
    Term *call = term_call("pairs", NULL);
    for (size_t i = 0; i < pairs->count; i++) {
        const Term *argument = pairs->arguments[i];
        if (!term_contains(argument, TERM_EACH))
            term_add_argument(call, term_copy(argument));
        else
            for (size_t place = 0; place < defaults->count; place++)
                term_add_argument(call, with_default(defaults, argument, place));
    }
    return call;
}

static void add_predictors(const Defaults *defaults, const Term *term, Pupil **predictors,
                           size_t *count)
{
    if (!term_contains(term, TERM_EACH))
        APPEND(*predictors, *count, (Pupil){term_copy(term)});
    else if (term_calls(term, "pairs"))
        APPEND(*predictors, *count,
               (Pupil){pairs_without_dots(defaults, term), .is_lenient = true});
    else
        for (size_t place = 0; place < defaults->count; place++)
            APPEND(*predictors, *count,
                   (Pupil){with_default(defaults, term, place), .is_lenient = true});
}

void expand_dots(const Program *program, const bool *taken, Term *const *typed, size_t typed_count,
                 Pupil **predictors, size_t *count)
{
    Defaults defaults = {program};
    if (any_has_dot(typed, typed_count))
        list_defaults(&defaults, taken, typed, typed_count);
    for (size_t i = 0; i < typed_count; i++)
        add_predictors(&defaults, typed[i], predictors, count);
    for (size_t place = 0; place < defaults.count; place++)
        term_free(defaults.columns[place]);
    free(defaults.columns);
}
