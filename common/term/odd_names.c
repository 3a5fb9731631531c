#include "term/odd_names.h"

#include "term/term.h"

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

bool brace_odd_names(Buffer *out, Text *rest, const Names *names, bool comma_ends)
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
