// Typed terms, in which a name such as "Close Date" may stand without its braces.
#include "term/scope.h"

static bool has_word(Text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (name_length(text_after(text, i)))
            return true;
    return false;
}

// A name such as a-b is a term as it stands, and keeps that meaning; and a lone sign is an
// operator.
static bool is_odd(Text name)
{
    Error ignored;
    Term *term = term_parse(name, &ignored);
    bool is_term = term != NULL;
    term_free(term);
    return !is_term && has_word(name);
}

// The longest that starts the text and ends where a word does; or nothing.
static Text odd_name_at(Text text, const Names *names)
{
    Text longest = text_of("");
    for (size_t i = 0; i < names->count; i++) {
        Text name = names_text(names, i);
        if (name.length > longest.length && name.length <= text.length &&
            text_equal(name, (Text){text.bytes, name.length}) &&
            !name_length(text_after(text, name.length)) && is_odd(name))
            longest = name;
    }
    return longest;
}

// Of the word, the text in quotes or braces, or else the one byte that starts the text.
static size_t piece_length(Text text)
{
    char first = text.bytes[0];
    if (first != '\'' && first != '"' && first != '{')
        return name_length(text) ? name_length(text) : 1;
    const char *closing = memchr(text.bytes + 1, first == '{' ? '}' : first, text.length - 1);
    return closing ? (size_t)(closing - text.bytes) + 1 : text.length;
}

// Copies a term off the front of `rest`, with braces around each of the names that needs them.
// With `comma_ends` it stops after the comma that ends an item of a list. False if none did.
static bool brace_odd_names(Buffer *out, Text *rest, const Names *names, bool comma_ends)
{
    bool braced = false;
    int depth = 0;
    while (rest->length) {
        Text name = odd_name_at(*rest, names);
        if (name.length) {
            Term *column = term_column(name);
            term_spell(out, column);
            term_free(column);
            *rest = text_after(*rest, name.length);
            braced = true;
            continue;
        }
        Text piece = {rest->bytes, piece_length(*rest)};
        *rest = text_after(*rest, piece.length);
        if (comma_ends && !depth && text_is(piece, ","))
            break;
        if (text_is(piece, "("))
            depth++;
        if (text_is(piece, ")"))
            depth--;
        buffer_put(out, piece);
    }
    return braced;
}

static bool is_name(const Program *program, Text text)
{
    return table_column_like(program->table, text) != NOT_FOUND ||
           scope_definition_named(scope_of(program), text);
}

// A misspelt odd name is better answered with the right name than with the grammar.
static void suggest_odd_name(const Program *program, Text text, Error *error)
{
    size_t nearest = names_nearest(&program->table->index.names, text);
    if (nearest == NOT_FOUND || text_has_any(text, "{"))
        return;
    Text name = names_text(&program->table->index.names, nearest);
    if (!text_starts(text, name.bytes) && text_has_any(name, " (["))
        table_find(program->table, text, &nearest, error);
}

// For text that is no term as it stands. `error` says why, and stays if no name is found in it.
static Term *parse_with_odd_names(const Program *program, Text *rest, bool comma_ends, Error *error)
{
    Buffer braced = {0};
    Term *term = NULL;
    if (brace_odd_names(&braced, rest, &program->table->index.names, comma_ends))
        term = term_parse(buffer_text(&braced), error);
    else
        suggest_odd_name(program, text_trim(buffer_text(&braced)), error);
    buffer_free(&braced);
    return term;
}

Term *program_parse(const Program *program, Text text, Error *error)
{
    if (is_name(program, text))
        return term_column(text);
    Term *term = term_parse(text, error);
    return term ? term : parse_with_odd_names(program, &text, false, error);
}

Term *program_parse_item(const Program *program, Text *rest, Error *error)
{
    enum { MOST_COMMAS_IN_A_NAME = 8 };
    Text after = *rest, name = text_trim(text_cut(&after, ','));
    Text beyond = after;
    for (size_t commas = 0; commas < MOST_COMMAS_IN_A_NAME; commas++) {
        if (!beyond.length)
            break;
        Text next = text_cut(&beyond, ',');
        Text longer = text_trim(text_between(rest->bytes, next.bytes + next.length));
        if (table_column_named(program->table, longer) != NOT_FOUND) {
            name = longer;
            after = beyond;
        }
    }
    if (is_name(program, name)) {
        *rest = after;
        return term_column(name);
    }
    Text whole = *rest;
    Term *term = term_parse_item(rest, error);
    if (term)
        return term;
    *rest = whole;
    return parse_with_odd_names(program, rest, true, error);
}
