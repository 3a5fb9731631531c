#include "score/pick.h"

#include <math.h>

#include "base/memory.h"

static const double *outcome_named(const Outcomes *outcomes, Text name)
{
    static const char *const names[] = {"tp", "fp", "fn", "tn"};
    const double *counts[] = {&outcomes->tp, &outcomes->fp, &outcomes->fn, &outcomes->tn};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(name, names[i]))
            return counts[i];
    return NULL;
}

static bool is_cost(const Term *term)
{
    if (term->kind == TERM_COLUMN)
        return outcome_named(&(Outcomes){0}, term->text) != NULL;
    for (size_t i = 0; i < term->count; i++)
        if (!is_cost(term->arguments[i]))
            return false;
    return term->kind == TERM_NUMBER || (term->kind >= TERM_ADD && term->kind <= TERM_NEGATE);
}

static double cost_of(const Term *term, const Outcomes *outcomes)
{
    double left = term->count > 0 ? cost_of(term->arguments[0], outcomes) : 0;
    double right = term->count > 1 ? cost_of(term->arguments[1], outcomes) : 0;
    switch (term->kind) {
    case TERM_COLUMN: return *outcome_named(outcomes, term->text);
    case TERM_ADD: return left + right;
    case TERM_SUBTRACT: return left - right;
    case TERM_MULTIPLY: return left * right;
    case TERM_DIVIDE: return left / right;
    case TERM_NEGATE: return -left;
    default: return term->number;
    }
}

static bool parse_cost(Pick *pick, Text text, Error *error)
{
    pick->cost = term_parse(text, error);
    if (pick->cost && is_cost(pick->cost) && term_contains(pick->cost, TERM_COLUMN))
        return true;
    return fail_usage(error, "a cost is made of numbers, + - * /, and the counts tp, fp, fn and "
                             "tn, as in --pick 'cost=10*fn+fp'");
}

// A rate that is best at one end of the thresholds needs a floor. The others have a peak.
static bool is_goal(const Condition *goal, Rate rate)
{
    switch (rate) {
    case PRECISION:
    case RECALL:
    case SPECIFICITY: return goal->comparison == TERM_AT_LEAST || goal->comparison == TERM_GREATER;
    case RATES: return false;
    default: return !goal->has_bound;
    }
}

bool pick_parse(Pick *pick, const char *text, Error *error)
{
    *pick = (Pick){.goal.text = text};
    Text rest = text_of(text);
    if (text_is(text_trim(text_cut(&rest, '=')), "cost"))
        return parse_cost(pick, rest, error);
    bool parsed = condition_parse(&pick->goal, text);
    pick->rate = rate_named(pick->goal.metric);
    if (parsed && is_goal(&pick->goal, pick->rate))
        return true;
    return fail_usage(error, "--pick takes f1, accuracy, balanced_accuracy or mcc; a floor such as "
                             "'recall>=0.95', 'precision>=0.9' or 'specificity>=0.9'; or a cost "
                             "such as 'cost=10*fn+fp'");
}

void pick_free(Pick *pick)
{
    term_free(pick->cost);
}

double pick_measure(const Pick *pick, const Outcomes *outcomes)
{
    return pick->cost ? cost_of(pick->cost, outcomes) : rate_of(pick->rate, outcomes);
}

bool pick_prefers(const Pick *pick, double measure, double best)
{
    // Recall wants the highest threshold that reaches its floor, and the others the lowest.
    if (pick->goal.has_bound)
        return condition_holds(&pick->goal, measure) && (pick->rate != RECALL || isnan(best));
    if (isnan(best))
        return !isnan(measure);
    return pick->cost ? measure < best : measure > best;
}
