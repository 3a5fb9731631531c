#include "base/memory.h"
#include "header/vocabulary.h"
#include "number/number.h"
#include "term/functions.h"
#include "term/spline.h"

typedef struct {
    Buffer *out;
    bool as_title;
} Speller;

static bool is_plain_name(Text text)
{
    return text.length && name_length(text) == text.length && !is_keyword(text);
}

static void spell_delimited(Buffer *out, Text text, char opening, char closing)
{
    Buffer escaped = {0};
    escape_text(&escaped, text);
    buffer_put_delimited(out, buffer_text(&escaped), opening, closing);
    buffer_free(&escaped);
}

static void spell(const Speller *speller, const Term *term);

// Where only a label can stand, it needs no quotes.
static void spell_label(const Speller *speller, const Term *literal)
{
    if (literal->kind == TERM_LITERAL && is_plain_name(literal->text))
        buffer_put(speller->out, literal->text);
    else
        spell(speller, literal);
}

static void spell_operand(const Speller *speller, const Term *term, Binding least)
{
    bool needs_brackets = binding_of(term) < least;
    if (needs_brackets)
        buffer_put_char(speller->out, '(');
    spell(speller, term);
    if (needs_brackets)
        buffer_put_char(speller->out, ')');
}

// To its user, basis(x,J,KNOTS...) is column J of spline(x,DF).
static void spell_column_of_spline(const Speller *speller, const Term *basis)
{
    buffer_puts(speller->out, "spline(");
    spell(speller, basis->arguments[0]);
    buffer_printf(speller->out, ",%zu)[", basis->count - FIRST_KNOT_ARGUMENT - 1);
    spell(speller, basis->arguments[1]);
    buffer_put_char(speller->out, ']');
}

static void spell_call(const Speller *speller, const Term *call)
{
    if (speller->as_title && term_calls(call, "basis")) {
        spell_column_of_spline(speller, call);
        return;
    }
    const Function *function = call->function;
    size_t count = call->count;
    if (speller->as_title && function->arguments_in_title && function->arguments_in_title < count)
        count = function->arguments_in_title;
    buffer_printf(speller->out, "%s(", function->name);
    for (size_t i = 0; i < count; i++) {
        if (i)
            buffer_put_char(speller->out, ',');
        if (function->literals_from && i >= function->literals_from)
            spell_label(speller, call->arguments[i]);
        else
            spell(speller, call->arguments[i]);
    }
    buffer_put_char(speller->out, ')');
}

static bool ends_like_year_and_month(Text text)
{
    static const char pattern[] = "0000-00";
    if (text.length < strlen(pattern))
        return false;
    return text_starts_like(text_after(text, text.length - strlen(pattern)), pattern);
}

static void spell_operation(const Speller *speller, const Term *term)
{
    Binding binding = binding_of(term);
    const char *symbol = term->function->name, *gap = binding <= BINDS_NOT ? " " : "";
    if (term->count == 1) {
        buffer_printf(speller->out, "%s%s", symbol, gap);
        spell_operand(speller, term->arguments[0], binding);
        return;
    }
    // Most operators chain from the left. Powers do from the right, and comparisons not at all.
    bool chains_from_left = term->kind != TERM_POWER && binding != BINDS_COMPARISON;
    spell_operand(speller, term->arguments[0], chains_from_left ? binding : binding + 1);
    if (term->kind == TERM_SUBTRACT && ends_like_year_and_month(buffer_text(speller->out)))
        gap = " "; // or 2024-10-11 would be read back as a date
    buffer_printf(speller->out, "%s%s%s", gap, symbol, gap);
    if (term->kind == TERM_IS || term->kind == TERM_IS_NOT)
        spell_label(speller, term->arguments[1]);
    else
        spell_operand(speller, term->arguments[1],
                      term->kind == TERM_POWER ? BINDS_SIGN : binding + 1);
}

static void spell(const Speller *speller, const Term *term)
{
    Buffer *out = speller->out;
    switch (term->kind) {
    case TERM_NUMBER: buffer_put_number(out, term->number); break;
    case TERM_DATE: buffer_put(out, term->text); break;
    case TERM_EACH: buffer_put_char(out, '.'); break;
    case TERM_LITERAL: spell_delimited(out, term->text, '\'', '\''); break;
    case TERM_CALL: spell_call(speller, term); break;
    case TERM_COLUMN:
        if (is_plain_name(term->text) && !text_is(term->text, BIAS_NAME))
            buffer_put(out, term->text);
        else
            spell_delimited(out, term->text, '{', '}');
        break;
    default: spell_operation(speller, term);
    }
}

void term_spell(Buffer *out, const Term *term)
{
    spell(&(Speller){out}, term);
}

char *term_spelling(const Term *term)
{
    Buffer out = {0};
    term_spell(&out, term);
    return buffer_string(&out);
}

char *term_title(const Term *term)
{
    Buffer out = {0};
    spell(&(Speller){&out, .as_title = true}, term);
    return buffer_string(&out);
}

char *term_header(Tag tag, const Term *term)
{
    char *spelling = term_spelling(term), *header = header_make(tag, spelling);
    free(spelling);
    return header;
}

size_t names_add_term(Names *names, const Term *term)
{
    char *spelling = term_spelling(term);
    size_t number = names_add(names, text_of(spelling));
    free(spelling);
    return number;
}

size_t names_find_term(const Names *names, const Term *term)
{
    char *spelling = term_spelling(term);
    size_t number = names_find(names, text_of(spelling));
    free(spelling);
    return number;
}
