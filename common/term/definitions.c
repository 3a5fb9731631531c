// --let: the names that a program's terms may use besides the table's columns.
#include "base/memory.h"
#include "term/program.h"

// Takes over both terms.
static void add_definition(Program *program, Term *name, Term *term, bool recorded)
{
    size_t column = table_column_like(program->table, name->text);
    if (column != NOT_FOUND)
        term_set_text(name, program->table->columns[column].name);
    Definition definition = {.name = name, .term = term, .step = NOT_FOUND, .recorded = recorded};
    APPEND(program->definitions, program->definition_count, definition);
    program->visible = program->definition_count;
}

// A name in braces may itself hold a "=".
Term *definition_cut_name(Text *definition)
{
    *definition = text_trim(*definition);
    Text whole = *definition;
    Text name = text_trim(text_cut(definition, '='));
    if (!text_starts(name, "{"))
        return term_column(name);
    while (definition->length && name.bytes[name.length - 1] != '}') {
        Text more = text_cut(definition, '=');
        name = text_trim(text_between(whole.bytes, more.bytes + more.length));
    }
    Term *braced = term_of_header(name);
    if (braced->kind != TERM_COLUMN)
        term_replace(braced, term_column(name));
    return braced;
}

static bool define_typed(Program *program, const char *definition, Error *error)
{
    Text text = text_of(definition);
    Term *name = definition_cut_name(&text);
    Term *term = NULL;
    if (!name->text.length || !text.length)
        error_set(error, STATUS_USAGE, "--let takes NAME=TERM, not \"%s\"",
                  SHOWN_STRING(definition));
    else
        term = program_parse(program, text_trim(text), error);
    if (term)
        add_definition(program, name, term, false);
    else
        term_free(name);
    return term != NULL;
}

bool program_define(Program *program, Strings definitions, Error *error)
{
    for (size_t i = 0; i < definitions.count; i++)
        if (!define_typed(program, definitions.items[i], error))
            return false;
    return true;
}

// A table that lacks the sources but has the name has been through the definition already.
static bool define_recorded(Program *program, const char *definition, size_t place, Error *error)
{
    Text text = text_of(definition);
    Term *name = definition_cut_name(&text);
    Term *term = term_parse(text, error);
    if (!term) {
        term_free(name);
        error->status = STATUS_FAILED;
        error_prefix(error, "the model's recipe is damaged: ");
        return false;
    }
    if (!program_has(program, term) && program_has(program, name)) {
        term_free(name);
        term_free(term);
    } else {
        add_definition(program, name, term, true);
        program->definitions[program->definition_count - 1].place = place;
    }
    return true;
}

static bool have_same_name(const char *first, const char *second)
{
    Text first_text = text_of(first), second_text = text_of(second);
    Term *a = definition_cut_name(&first_text), *b = definition_cut_name(&second_text);
    bool same = text_equal_ignoring_case(a->text, b->text);
    term_free(a);
    term_free(b);
    return same;
}

static bool depends_on(const char *later, const char *earlier)
{
    Text later_text = text_of(later), earlier_text = text_of(earlier);
    term_free(definition_cut_name(&later_text));
    Term *name = definition_cut_name(&earlier_text), *term = term_of_header(text_trim(later_text));
    bool depends = term_uses(term, name->text);
    term_free(name);
    term_free(term);
    return depends;
}

// For each typed definition, how many of the recorded ones come before it. One that replaces
// others takes the place of the first; the rest come as early as they can, since they supply the
// model's sources. The caller frees the list.
static size_t *place_typed(Strings recorded, Strings typed)
{
    size_t *places = NEW(size_t, typed.count);
    for (size_t i = 0; i < typed.count; i++) {
        for (size_t k = recorded.count; k--;)
            if (have_same_name(typed.items[i], recorded.items[k]))
                places[i] = k;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (depends_on(typed.items[i], typed.items[earlier]))
                places[i] = larger(places[i], places[earlier]);
    }
    return places;
}

static bool is_named_among(const char *definition, Strings others)
{
    for (size_t i = 0; i < others.count; i++)
        if (have_same_name(definition, others.items[i]))
            return true;
    return false;
}

// The caller frees it.
static char *spelling_of_term(const char *definition)
{
    Text text = text_of(definition);
    term_free(definition_cut_name(&text));
    Term *term = term_of_header(text_trim(text));
    char *spelling = term_spelling(term);
    term_free(term);
    return spelling;
}

static bool is_among(const char *definition, Strings others)
{
    char *spelling = spelling_of_term(definition);
    bool found = false;
    for (size_t i = 0; i < others.count; i++) {
        char *other = spelling_of_term(others.items[i]);
        if (have_same_name(definition, others.items[i]) &&
            text_equal_ignoring_case(text_of(spelling), text_of(other)))
            found = true;
        free(other);
    }
    free(spelling);
    return found;
}

static bool replay_in_order(Program *program, Strings recorded, Strings typed, Strings applied,
                            const size_t *places, Error *error)
{
    for (size_t place = 0; place <= recorded.count; place++) {
        for (size_t i = 0; i < typed.count; i++) {
            bool is_due = places[i] == place && !is_among(typed.items[i], applied);
            if (is_due && !define_typed(program, typed.items[i], error))
                return false;
        }
        if (place == recorded.count)
            break;
        const char *definition = recorded.items[place];
        bool is_due = !is_named_among(definition, typed) && !is_named_among(definition, applied);
        if (is_due && !define_recorded(program, definition, place, error))
            return false;
    }
    return true;
}

bool program_replay(Program *program, Strings recorded, Strings typed, Strings applied,
                    Error *error)
{
    size_t *places = place_typed(recorded, typed);
    bool ok = replay_in_order(program, recorded, typed, applied, places, error);
    free(places);
    return ok;
}

char *definition_spelling(const Definition *definition)
{
    Buffer out = {0};
    term_spell(&out, definition->name);
    buffer_put_char(&out, '=');
    term_spell(&out, definition->term);
    return buffer_string(&out);
}

Term *definition_of(const char *definition, Text name)
{
    Text text = text_of(definition);
    Term *defined = definition_cut_name(&text);
    bool is_of_name = text_equal_ignoring_case(defined->text, name);
    term_free(defined);
    return is_of_name ? term_of_header(text_trim(text)) : NULL;
}

bool program_check_definitions_used(const Program *program, Error *error)
{
    for (size_t i = 0; i < program->definition_count; i++) {
        const Definition *definition = &program->definitions[i];
        if (!definition->used && !definition->recorded)
            return fail_usage(error, "--let defines %s, which no term uses\nCheck its spelling.",
                              SHOWN(definition->name->text));
    }
    return true;
}
