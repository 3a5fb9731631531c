#include "dots.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "header/vocabulary.h"
#include "sniff/names.h"
#include "term/categories.h"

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

static void leave_out_indexes(const Table *table, bool *left_out)
{
    ShortList ours = {0};
    for (size_t place = 0; place < table->width; place++) {
        Text name = table->columns[place].name;
        if (left_out[place])
            continue;
        if (is_row_index(name))
            context_note(table->context,
                         "column %zu has no name of its own, and is left out as a row index",
                         place + 1);
        else if (header_tag(name, NULL) != TAG_NONE)
            short_list_add(&ours, name);
        else
            continue;
        left_out[place] = true;
    }
    if (ours.count)
        context_note(table->context, "written by rg-tools, and so no default predictor: %s",
                     short_list_finish(&ours));
    short_list_free(&ours);
}

// The first rows raise the suspicion. But a large category looks the same until its levels come
// round again, so the verdict is on the whole table.
static size_t *list_suspects(const Program *program, const bool *left_out, size_t *count)
{
    size_t *suspects = NULL;
    *count = 0;
    for (size_t place = 0; place < program->table->width; place++) {
        const Column *column = &program->table->columns[place];
        if (left_out[place] || !column->is_identifier)
            continue;
        Term *name = term_column(column->name);
        if (!program_defines(program, name))
            APPEND(suspects, *count, place);
        term_free(name);
    }
    return suspects;
}

static bool leave_out_identifiers(const Program *program, const LearningRows *rows, bool *left_out,
                                  Error *error)
{
    Table *table = program->table;
    size_t count, *suspects = list_suspects(program, left_out, &count);
    if (!count || context_trusts(table->context, GUARD_IDENTIFIER)) {
        free(suspects);
        return true;
    }
    bool ok = true;
    for (size_t place = 0; ok && place < table->width; place++)
        ok = left_out[place] || table_use(table, place, error);
    ok = ok && learn_identifiers(program, rows, suspects, count, left_out, error);
    ShortList names = {0};
    for (size_t i = 0; ok && i < count; i++)
        if (left_out[suspects[i]])
            short_list_add(&names, table->columns[suspects[i]].name);
    if (names.count)
        context_note(table->context,
                     "text with nearly every value different, and so left out as an identifier: %s",
                     short_list_finish(&names));
    short_list_free(&names);
    free(suspects);
    return ok;
}

bool defaults_list(Defaults *defaults, const bool *taken, Term *const *typed, size_t typed_count,
                   const LearningRows *rows, Error *error)
{
    const Table *table = defaults->program->table;
    bool *left_out = COPY_OF(taken, table->width);
    for (size_t i = 0; i < typed_count; i++)
        mark_stood_in_for(defaults->program, typed[i], left_out);
    leave_out_indexes(table, left_out);
    bool ok = leave_out_identifiers(defaults->program, rows, left_out, error);
    for (size_t place = 0; place < table->width; place++)
        if (!left_out[place])
            APPEND(defaults->columns, defaults->count, term_column(table->columns[place].name));
    free(left_out);
    return ok;
}

void defaults_free(Defaults *defaults)
{
    for (size_t place = 0; place < defaults->count; place++)
        term_free(defaults->columns[place]);
    free(defaults->columns);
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

void expand_dots(const Defaults *defaults, const Term *term, AskedTerm **predictors, size_t *count)
{
    if (!term_contains(term, TERM_EACH))
        APPEND(*predictors, *count, (AskedTerm){term_copy(term)});
    else if (term_calls(term, "pairs"))
        APPEND(*predictors, *count,
               (AskedTerm){pairs_without_dots(defaults, term), .by_default = true});
    else
        for (size_t place = 0; place < defaults->count; place++)
            APPEND(*predictors, *count,
                   (AskedTerm){with_default(defaults, term, place), .by_default = true});
}
