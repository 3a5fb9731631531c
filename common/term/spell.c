#include "header/vocabulary.h"
#include "number/number.h"
#include "term/grammar.h"

static void spell_text(Buffer *out, Text text, bool reserved, const char delimiters[2])
{
    if (text.length && name_length(text) == text.length && !is_keyword(text) && !reserved) {
        buffer_put(out, text);
        return;
    }
    Buffer escaped = {0};
    escape_text(&escaped, text);
    buffer_put_char(out, delimiters[0]);
    for (size_t i = 0; i < escaped.length; i++) {
        buffer_put_char(out, escaped.bytes[i]);
        if (escaped.bytes[i] == delimiters[1])
            buffer_put_char(out, delimiters[1]);
    }
    buffer_put_char(out, delimiters[1]);
    buffer_free(&escaped);
}

static void spell_operand(Buffer *out, const Term *term, unsigned least_binding)
{
    bool brackets = syntax_of[term->kind].binding < least_binding;
    buffer_puts(out, brackets ? "(" : "");
    term_spell(out, term);
    buffer_puts(out, brackets ? ")" : "");
}

// min(a,b,c) is held as min(min(a,b),c).
static void spell_arguments(Buffer *out, const Term *term)
{
    if (term->left->kind == term->kind && (term->kind == TERM_MIN || term->kind == TERM_MAX))
        spell_arguments(out, term->left);
    else
        term_spell(out, term->left);
    if (term->right) {
        buffer_put_char(out, ',');
        term_spell(out, term->right);
    }
}

void term_spell(Buffer *out, const Term *term)
{
    const Syntax *syntax = &syntax_of[term->kind];
    const char *gap = syntax->binding <= BINDS_NOT ? " " : "";
    if (term->kind == TERM_NUMBER) {
        buffer_put_number(out, term->number);
    } else if (term->kind == TERM_COLUMN) {
        spell_text(out, term->text, text_is(term->text, BIAS_NAME), "{}");
    } else if (term->kind == TERM_LITERAL) {
        spell_text(out, term->text, false, "''");
    } else if (syntax->binding == BINDS_WHOLE) {
        buffer_printf(out, "%s(", syntax->symbol);
        spell_arguments(out, term);
        buffer_put_char(out, ')');
    } else if (syntax->operands == 1) {
        buffer_printf(out, "%s%s", syntax->symbol, gap);
        spell_operand(out, term->left, syntax->binding);
    } else {
        bool chains = term->kind != TERM_POWER && syntax->binding != BINDS_COMPARISON;
        spell_operand(out, term->left, syntax->binding + !chains);
        buffer_printf(out, "%s%s%s", gap, syntax->symbol, gap);
        spell_operand(out, term->right,
                      term->kind == TERM_POWER ? BINDS_SIGN : syntax->binding + 1);
    }
}

char *term_spelling(const Term *term)
{
    Buffer out = {0};
    term_spell(&out, term);
    return buffer_string(&out);
}
