#include "steps.h"

#include <math.h>

#include "base/memory.h"
#include "number/number.h"

void steps_free(Steps *steps)
{
    for (size_t i = 0; i < steps->expression_count; i++)
        free(steps->expressions[i].text);
    for (size_t i = 0; i < steps->value_count; i++)
        free(steps->values[i].name);
    free(steps->expressions);
    free(steps->values);
    names_free(&steps->named);
    names_free(&steps->tables);
    names_free(&steps->columns);
}

static Expression add(Steps *steps, ExpressionText expression)
{
    APPEND(steps->expressions, steps->expression_count, expression);
    return steps->expression_count - 1;
}

Expression steps_add(Steps *steps, Buffer *text, const Expression *parts, size_t count)
{
    size_t layer = 0;
    for (size_t i = 0; i < count; i++)
        layer = larger(layer, steps->expressions[parts[i]].layer);
    return add(steps, (ExpressionText){buffer_string(text), layer, false});
}

static void put_magnitude(Buffer *out, const Language *language, double value)
{
    size_t start = out->length;
    buffer_put_number(out, fabs(value));
    Text digits = text_after(buffer_text(out), start);
    if (language->fraction_suffix && text_has_any(digits, ".") && !text_has_any(digits, "e"))
        buffer_puts(out, language->fraction_suffix);
}

void put_constant(Buffer *out, const Language *language, double value)
{
    if (isnan(value)) {
        buffer_puts(out, language->missing);
        return;
    }
    buffer_puts(out, value < 0 ? "(-" : "");
    put_magnitude(out, language, value);
    buffer_puts(out, value < 0 ? ")" : "");
}

Expression steps_constant(Steps *steps, double value)
{
    Buffer text = {0};
    put_constant(&text, steps->language, value);
    return add(steps, (ExpressionText){buffer_string(&text), 0, true});
}

Expression steps_name(Steps *steps, Expression expression)
{
    ExpressionText given = steps->expressions[expression];
    if (given.is_atom)
        return expression;
    size_t place = names_add(&steps->named, text_of(given.text));
    if (place == steps->value_count) {
        NamedValue value = {string_printf("%s%zu", steps->language->name_prefix, place + 1),
                            expression, given.layer + 1};
        APPEND(steps->values, steps->value_count, value);
    }
    const NamedValue *value = &steps->values[place];
    return add(steps, (ExpressionText){text_copy(text_of(value->name)), value->layer, true});
}

Expression steps_share(Steps *steps, Expression expression)
{
    bool is_short = strlen(steps_text(steps, expression)) <= steps->language->longest_repeated;
    return is_short ? expression : steps_name(steps, expression);
}

static size_t count_uses(const char *template, size_t argument)
{
    size_t uses = 0;
    for (const char *at = strchr(template, '$'); at; at = strchr(at + 1, '$'))
        if (at[1] == '*' || (size_t)(at[1] - '1') == argument)
            uses++;
    return uses;
}

static void put_filled(Buffer *out, const Steps *steps, const char *template,
                       const Expression *arguments, size_t count)
{
    for (const char *at = template; *at; at++) {
        if (*at != '$') {
            buffer_put_char(out, *at);
            continue;
        }
        at++;
        if (*at != '*') {
            buffer_puts(out, steps_text(steps, arguments[*at - '1']));
            continue;
        }
        for (size_t i = 0; i < count; i++)
            buffer_printf(out, "%s%s", i ? "," : "", steps_text(steps, arguments[i]));
    }
}

Expression steps_fill(Steps *steps, const char *template, const Expression *arguments, size_t count)
{
    Expression *parts = COPY_OF(arguments, count);
    for (size_t i = 0; i < count; i++)
        if (count_uses(template, i) > 1)
            parts[i] = steps_share(steps, parts[i]);
    Buffer text = {0};
    put_filled(&text, steps, template, parts, count);
    Expression filled = steps_add(steps, &text, parts, count);
    free(parts);
    return filled;
}

const char *steps_template(const Steps *steps, const Function *function)
{
    const char *translations = (const char *)&function->as;
    return *(const char *const *)(translations + steps->language->template_offset);
}

// Parsers allow only so many brackets within brackets, and short text cannot hold many.
static Expression fill_shallow(Steps *steps, const char *template, const Expression *arguments,
                               size_t count)
{
    enum { LONGEST_UNNAMED = 160 };
    Expression *parts = COPY_OF(arguments, count);
    for (size_t i = 0; i < count; i++)
        if (strlen(steps_text(steps, parts[i])) > LONGEST_UNNAMED)
            parts[i] = steps_name(steps, parts[i]);
    Expression filled = steps_fill(steps, template, parts, count);
    free(parts);
    return filled;
}

Expression steps_call(Steps *steps, const Function *function, const Expression *arguments,
                      size_t count)
{
    const char *template = steps_template(steps, function);
    bool takes_pairs = function->most == ANY_NUMBER && !strstr(template, "$*");
    if (!takes_pairs)
        return fill_shallow(steps, template, arguments, count);
    if (count == 1)
        return arguments[0];
    size_t half = count / 2;
    Expression pair[2];
    pair[0] = steps_call(steps, function, arguments, half);
    pair[1] = steps_call(steps, function, arguments + half, count - half);
    return fill_shallow(steps, template, pair, 2);
}

Expression steps_operate(Steps *steps, TermKind kind, Expression left, Expression right)
{
    return steps_call(steps, &operators[kind].function, (Expression[]){left, right}, 2);
}

Expression steps_call_named(Steps *steps, const char *name, const Expression *arguments,
                            size_t count)
{
    return steps_call(steps, function_named(text_of(name)), arguments, count);
}

// Only a sum may take it as it is, since it has no brackets, and may start with a minus.
Expression steps_multiple(Steps *steps, double coefficient, Expression value)
{
    Buffer text = {0};
    buffer_puts(&text, coefficient < 0 ? "-" : "");
    put_magnitude(&text, steps->language, coefficient);
    if (value != NOT_FOUND)
        buffer_printf(&text, "*%s", steps_text(steps, value));
    return steps_add(steps, &text, &value, value == NOT_FOUND ? 0 : 1);
}

// A parser's tree is as deep as a sum is long, so a long one is added in halves.
Expression steps_sum(Steps *steps, const Expression *parts, size_t count)
{
    enum { LONGEST_SUM = 100 };
    if (count > LONGEST_SUM) {
        Expression halves[2];
        halves[0] = steps_sum(steps, parts, count / 2);
        halves[1] = steps_sum(steps, parts + count / 2, count - count / 2);
        return steps_sum(steps, halves, 2);
    }
    Buffer text = {0};
    buffer_printf(&text, "(%s", count ? steps_text(steps, parts[0]) : "0");
    for (size_t i = 1; i < count; i++) {
        const char *part = steps_text(steps, parts[i]);
        bool is_negative = part[0] == '-';
        buffer_printf(&text, "%s%c %s", steps->language->sum_break, is_negative ? '-' : '+',
                      is_negative ? part + 1 : part);
    }
    buffer_put_char(&text, ')');
    return steps_add(steps, &text, parts, count);
}

Expression steps_choose(Steps *steps, const Expression *branches, size_t count)
{
    const ChoiceSyntax *syntax = &steps->language->choice;
    Buffer text = {0};
    buffer_puts(&text, syntax->start);
    for (size_t i = 0; i < count; i += 2)
        put_filled(&text, steps, syntax->branch, branches + i, 2);
    buffer_puts(&text, syntax->end);
    return steps_add(steps, &text, branches, count);
}
