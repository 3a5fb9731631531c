#include "model/formula.h"

#include <stdlib.h>

#include "number/number.h"
#include "term/functions.h"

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

static bool put_term(Buffer *out, const Term *term);

static bool put_call(Buffer *out, const char *form, const Term *call)
{
    bool ok = form != NULL;
    for (const char *at = form; ok && *at; at++) {
        if (*at != '$') {
            buffer_put_char(out, *at);
        } else if (*++at != '*') {
            ok = put_term(out, call->arguments[*at - '1']);
        } else {
            for (size_t i = 0; ok && i < call->count; i++) {
                buffer_puts(out, i ? "," : "");
                ok = put_term(out, call->arguments[i]);
            }
        }
    }
    return ok;
}

static bool put_term(Buffer *out, const Term *term)
{
    switch (term->kind) {
    case TERM_NUMBER: buffer_put_number(out, term->number); return true;
    case TERM_COLUMN:
        buffer_puts(out, "[@[");
        put_guarded(out, term->text, "[]#'@", '\'');
        buffer_puts(out, "]]");
        return true;
    case TERM_LITERAL:
        buffer_put_char(out, '"');
        put_guarded(out, term->text, "\"", '"');
        buffer_put_char(out, '"');
        return true;
    default: break;
    }
    // A spreadsheet's = ignores case.
    if (term_is_comparison(term) && term->arguments[1]->kind == TERM_LITERAL)
        return put_call(out, term->kind == TERM_IS ? "N(EXACT($*))" : "N(NOT(EXACT($*)))", term);
    return term->function && put_call(out, term->function->as.excel, term);
}

bool formula_put(Buffer *out, const Model *model, size_t equation)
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
        bool ok = put_term(out, term);
        term_free(term);
        if (!ok)
            return false;
    }
    const DesignColumn *offset = design_role(model->design, TAG_OFFSET);
    if (offset)
        buffer_put_char(out, '+');
    return !offset || put_term(out, offset->term);
}
