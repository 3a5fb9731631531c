// The chain rule. At a kink, as of abs(x) at 0, the derivative is the mean of those on either side.
#include "derivative.h"

#include <math.h>

#include "base/memory.h"
#include "term/functions.h"
#include "term/spline.h"

// The partial derivatives of each function in its arguments, which are a, b and c.
typedef struct {
    const char *name;
    size_t count;
    const char *partials[3];
} Rule;

#define BELOW(x, y) "((" x "<" y ")+(" x "<=" y "))/2"

static const Rule rules[] = {
    {"+", 2, {"1", "1"}},
    {"-", 2, {"1", "-1"}},
    {"-", 1, {"-1"}},
    {"*", 2, {"b", "a"}},
    {"/", 2, {"1/b", "-a/b/b"}},
    {"^", 2, {"b*a^(b-1)", "a^b*log(a)"}},
    {"log", 1, {"1/a"}},
    {"log10", 1, {"1/a/log(10)"}},
    {"log2", 1, {"1/a/log(2)"}},
    {"exp", 1, {"exp(a)"}},
    {"sqrt", 1, {"0.5/sqrt(a)"}},
    {"abs", 1, {"(a>0)-(a<0)"}},
    {"sin", 1, {"cos(a)"}},
    {"cos", 1, {"-sin(a)"}},
    {"min", 2, {BELOW("a", "b"), BELOW("b", "a")}},
    {"max", 2, {BELOW("b", "a"), BELOW("a", "b")}},
    {"clip", 3, {BELOW("b", "a") "*" BELOW("a", "c"), BELOW("a", "b"), BELOW("c", "a")}},
};

static const Rule *rule_for(const Term *call)
{
    for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
        if (strcmp(rule->name, call->function->name) == 0 && rule->count == smaller(call->count, 3))
            return rule;
    return NULL;
}

bool is_smooth_in(const Term *call, size_t place)
{
    if (term_calls(call, "if"))
        return place > 0;
    return call->function->most == ANY_NUMBER ? call->function->kernel != NULL
                                              : term_calls(call, "basis") || rule_for(call);
}

static void put_arguments(Term *partial, const Term *call)
{
    if (partial->kind == TERM_COLUMN) {
        term_replace(partial, term_copy(call->arguments[partial->text.bytes[0] - 'a']));
        return;
    }
    for (size_t i = 0; i < partial->count; i++)
        put_arguments(partial->arguments[i], call);
}

// Each takes over its terms.

static Term *times(Term *a, Term *b)
{
    if (b->kind != TERM_NUMBER || b->number != 1)
        return term_operation(TERM_MULTIPLY, a, b);
    term_free(b);
    return a;
}

static Term *choice(Term *condition, Term *if_so, Term *if_not)
{
    if (!if_so && !if_not) {
        term_free(condition);
        return NULL;
    }
    Term *call = term_call("if", condition);
    term_add_argument(call, if_so ? if_so : term_number(0));
    term_add_argument(call, if_not ? if_not : term_number(0));
    return call;
}

static Term *by_rule(const Rule *rule, const Term *call, const Term *variable)
{
    Term *sum = NULL;
    for (size_t i = 0; i < rule->count; i++) {
        Term *inner = term_derivative(call->arguments[i], variable);
        if (!inner)
            continue;
        Error unused;
        Term *partial = term_parse(text_of(rule->partials[i]), &unused);
        put_arguments(partial, call);
        Term *product = times(partial, inner);
        sum = sum ? term_operation(TERM_ADD, sum, product) : product;
    }
    return sum;
}

// min(a,b,c) is min(a,min(b,c)), and likewise max and coalesce.
static Term *by_pairs(const Term *call, const Term *variable)
{
    Term *pair = term_call(call->function->name, term_copy(call->arguments[0]));
    term_add_argument(pair, term_call(call->function->name, NULL));
    for (size_t i = 1; i < call->count; i++)
        term_add_argument(pair->arguments[1], term_copy(call->arguments[i]));
    Term *derivative = term_derivative(pair, variable);
    term_free(pair);
    return derivative;
}

// A spline is smooth enough for a central difference, which here has about nine digits.
static Term *slope_of_basis(const Term *basis)
{
    double step = INFINITY, before = -INFINITY, knot;
    for (size_t i = FIRST_KNOT_ARGUMENT; i < basis->count; i++) {
        term_is_constant(basis->arguments[i], &knot);
        step = fmin(step, knot - before);
        before = knot;
    }
    step = ldexp(1, ilogb(step) - 15); // a power of two is added without rounding
    Term *above = term_copy(basis), *below = term_copy(basis);
    above->arguments[0] = term_operation(TERM_ADD, above->arguments[0], term_number(step));
    below->arguments[0] = term_operation(TERM_SUBTRACT, below->arguments[0], term_number(step));
    return term_operation(TERM_DIVIDE, term_operation(TERM_SUBTRACT, above, below),
                          term_number(2 * step));
}

Term *term_derivative(const Term *term, const Term *variable)
{
    if (term_equal(term, variable))
        return term_number(1);
    if (!term->count || !is_smooth_in(term, term->count - 1))
        return NULL;
    Term *const *arguments = term->arguments;
    if (term->function->most == ANY_NUMBER && term->count > 2)
        return by_pairs(term, variable);
    if (term_calls(term, "if"))
        return choice(term_copy(arguments[0]), term_derivative(arguments[1], variable),
                      term_derivative(arguments[2], variable));
    if (term_calls(term, "coalesce"))
        return choice(term_call("missing", term_copy(arguments[0])),
                      term_derivative(arguments[1], variable),
                      term_derivative(arguments[0], variable));
    if (!term_calls(term, "basis"))
        return by_rule(rule_for(term), term, variable);
    Term *inner = term_derivative(arguments[0], variable);
    return inner ? times(slope_of_basis(term), inner) : NULL;
}
