#include "model/formula.h"

#include <stdlib.h>

#include "number/number.h"

// What stands before, between and after the operands. All is bracketed, since spreadsheets have
// a precedence of their own: to them -2^2 is 4.
static const char *const forms[TERM_KINDS][3] = {
    [TERM_OR] = {"N(OR(", ",", "))"},    [TERM_AND] = {"N(AND(", ",", "))"},
    [TERM_NOT] = {"N(NOT(", "", "))"},   [TERM_LESS] = {"N(", "<", ")"},
    [TERM_AT_MOST] = {"N(", "<=", ")"},  [TERM_GREATER] = {"N(", ">", ")"},
    [TERM_AT_LEAST] = {"N(", ">=", ")"}, [TERM_IS] = {"N(", "=", ")"},
    [TERM_IS_NOT] = {"N(", "<>", ")"},   [TERM_ADD] = {"(", "+", ")"},
    [TERM_SUBTRACT] = {"(", "-", ")"},   [TERM_MULTIPLY] = {"(", "*", ")"},
    [TERM_DIVIDE] = {"(", "/", ")"},     [TERM_NEGATE] = {"(-", "", ")"},
    [TERM_POWER] = {"(", "^", ")"},      [TERM_LOG] = {"LN(", "", ")"},
    [TERM_LOG10] = {"LOG10(", "", ")"},  [TERM_LOG2] = {"LOG(", "", ",2)"},
    [TERM_EXP] = {"EXP(", "", ")"},      [TERM_SQRT] = {"SQRT(", "", ")"},
    [TERM_ABS] = {"ABS(", "", ")"},      [TERM_FLOOR] = {"INT(", "", ")"},
    [TERM_MIN] = {"MIN(", ",", ")"},     [TERM_MAX] = {"MAX(", ",", ")"},
    [TERM_POLY] = {"(", "^", ")"},       [TERM_CAT] = {"(", "", ")"},
};

// Users' text must not end the reference or the string that it stands in.
static void put_guarded(Buffer *out, Text text, const char *special, char guard)
{
    Buffer printable = {0};
    buffer_put_escaped(&printable, text);
    for (size_t i = 0; i < printable.length; i++) {
        if (strchr(special, printable.bytes[i]))
            buffer_put_char(out, guard);
        buffer_put_char(out, printable.bytes[i]);
    }
    buffer_free(&printable);
}

static void put_term(Buffer *out, const Term *term)
{
    // A spreadsheet's = ignores case.
    static const char *const exact[2][3] = {{"N(EXACT(", ",", "))"}, {"N(NOT(EXACT(", ",", ")))"}};
    if (term->kind == TERM_NUMBER) {
        buffer_put_number(out, term->number);
    } else if (term->kind == TERM_COLUMN) {
        buffer_puts(out, "[@[");
        put_guarded(out, term->text, "[]#'@", '\'');
        buffer_puts(out, "]]");
    } else if (term->kind == TERM_LITERAL) {
        buffer_put_char(out, '"');
        put_guarded(out, term->text, "\"", '"');
        buffer_put_char(out, '"');
    } else {
        bool labels = term->right && term->right->kind == TERM_LITERAL;
        const char *const *form = labels ? exact[term->kind == TERM_IS_NOT] : forms[term->kind];
        buffer_puts(out, form[0]);
        put_term(out, term->left);
        buffer_puts(out, form[1]);
        if (term->right)
            put_term(out, term->right);
        buffer_puts(out, form[2]);
    }
}

void formula_put(Buffer *out, const Model *model, size_t equation)
{
    const double *estimate = model->fit.estimate + equation * model->fit.width;
    buffer_put_number(out, estimate[BIAS_COLUMN]);
    for (size_t i = 0; i < model->count; i++) {
        const Coefficient *coefficient = &model->coefficients[i];
        double value = estimate[coefficient->column];
        if (!coefficient->source || value == 0)
            continue;
        buffer_printf(out, "%s%s*", value > 0 ? "+" : "", SHOWN_NUMBER(value));
        Term *term = coefficient_term(model->design, coefficient);
        put_term(out, term);
        term_free(term);
    }
    const DesignColumn *offset = design_role(model->design, TAG_OFFSET);
    if (offset) {
        buffer_put_char(out, '+');
        put_term(out, offset->term);
    }
}
