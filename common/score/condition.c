#include "score/condition.h"

#include "base/memory.h"
#include "number/number.h"

static bool read_comparison(Text sign, TermKind *comparison)
{
    static const struct {
        const char *sign;
        TermKind comparison;
    } signs[] = {{"<", TERM_LESS},      {"<=", TERM_AT_MOST}, {">", TERM_GREATER},
                 {">=", TERM_AT_LEAST}, {"=", TERM_IS},       {"==", TERM_IS}};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (text_is(sign, signs[i].sign)) {
            *comparison = signs[i].comparison;
            return true;
        }
    }
    return false;
}

bool condition_parse(Condition *condition, const char *text)
{
    // From the end, and no further than a parenthesis, since a class's name may hold a sign.
    const char *bound = text + strlen(text);
    while (bound > text && !strchr("<>=)", bound[-1]))
        bound--;
    const char *sign = bound;
    while (sign > text && strchr("<>=", sign[-1]))
        sign--;

    *condition = (Condition){.text = text, .metric = text_trim(text_of(text))};
    if (sign == bound)
        return true;
    condition->has_bound = true;
    condition->metric = text_trim(text_between(text, sign));
    if (!read_comparison(text_between(sign, bound), &condition->comparison))
        return false;
    return number_read(text_trim(text_of(bound)), '.', &condition->bound);
}

bool condition_holds(const Condition *condition, double value)
{
    switch (condition->comparison) {
    case TERM_LESS: return value < condition->bound;
    case TERM_AT_MOST: return value <= condition->bound;
    case TERM_GREATER: return value > condition->bound;
    case TERM_AT_LEAST: return value >= condition->bound;
    default: return value == condition->bound;
    }
}
