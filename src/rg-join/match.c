// Distances are judged as the decimals were written: 3500.2 is within 0.1 of 3500.1, and 0.2 ties
// between 0.1 and 0.3, though their doubles say otherwise.
#include "match.h"

#include <float.h>
#include <math.h>

// Reading a key costs half of DBL_EPSILON of its size, and converting it three times that. A tie
// compares sums of two keys.
static const double rounding = 4 * DBL_EPSILON;

// Whole numbers are exact. Past this, as with microseconds since 1970, slack would blur them.
static const double most_slack = 0.25;

// The place of the first key above `key`.
static inline size_t place_above(const double *keys, size_t first, size_t end, double key,
                                 size_t hint)
{
    for (size_t place = hint; place <= hint + 1; place++)
        if (place > first && place < end && keys[place - 1] <= key && key < keys[place])
            return place;
    // Each step is a conditional move, for a branch would be guessed wrong half of the time.
    size_t low = first, count = end - first;
    while (count > 1) {
        size_t half = count / 2;
        low = keys[low + half] <= key ? low + half : low;
        count -= half;
    }
    return keys[low] <= key ? low + 1 : low;
}

static inline double slack_for(double size)
{
    return rounding * size < most_slack ? rounding * size : most_slack;
}

Match match_key(const MatchRule *rule, const double *keys, size_t first, size_t end, double key,
                size_t *hint)
{
    const double same = rule->converted ? slack_for(fabs(key)) : 0;
    const size_t above = *hint = place_above(keys, first, end, key + same, *hint);
    const double behind = above > first ? key - keys[above - 1] : INFINITY;
    const double ahead = above < end ? keys[above] - key : INFINITY;
    if (behind <= same)
        return (Match){.nearest = above - 1, .is_exact = true};
    if (rule->kind == MATCH_EXACT)
        return NO_MATCH;

    const double shorter = behind < ahead ? behind : ahead;
    const size_t nearest = behind <= ahead + slack_for(fabs(key) + shorter) ? above - 1 : above;
    Match match = {.nearest = nearest};
    double distance = shorter;
    if (rule->kind == MATCH_BEFORE) {
        match.nearest = above - 1;
        distance = behind;
    } else if (rule->kind == MATCH_LINEAR) {
        match.lower = above - 1;
        match.share = behind / (behind + ahead);
        distance = behind > ahead ? behind : ahead;
    }
    double limit = rule->within > 0 ? rule->within + slack_for(fabs(key) + rule->within) : 0;
    return isinf(distance) || distance > limit ? NO_MATCH : match;
}
