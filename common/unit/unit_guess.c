#include "unit/unit_guess.h"

#include "unit/mnemonics.h"

enum { FEWEST_VALUES = 3, ENOUGH_VALUES = 20 };

void unit_guess_start(UnitGuess *guess, Text name, const char *unit, Extent range,
                      const char *whose, const Context *context)
{
    *guess = (UnitGuess){name, unit, whose, range};
    bool is_trusted = context_trusts(context, GUARD_UNITS) || context_trusts(context, GUARD_RANGE);
    if (unit && range.least < range.most && !is_trusted && !name_is_of_position(name))
        guess->other_count = unit_alternatives(text_of(unit), guess->others);
}

void unit_guess_add(UnitGuess *guess, double value)
{
    // Zero is the same in nearly every unit.
    if (!guess->other_count || isnan(value) || value == 0)
        return;
    guess->values++;
    if (value >= guess->range.least && value <= guess->range.most)
        return;
    guess->outside++;
    for (size_t i = 0; i < guess->other_count; i++) {
        Conversion conversion = guess->others[i].conversion;
        if (value >= unit_convert(conversion, guess->range.least) &&
            value <= unit_convert(conversion, guess->range.most))
            guess->fitting[i]++;
    }
}

static size_t best_fitting(const UnitGuess *guess)
{
    size_t best = 0;
    for (size_t i = 1; i < guess->other_count; i++)
        if (guess->fitting[i] > guess->fitting[best])
            best = i;
    return best;
}

// A log may start with a stretch that is a few times off, but not with one that is fifty times off.
bool unit_guess_is_plain(const UnitGuess *guess, bool is_live)
{
    const double plain_factor = 50;
    if (guess->values < ENOUGH_VALUES || guess->outside < guess->values)
        return false;
    double factor = unit_convert_difference(guess->others[best_fitting(guess)].conversion, 1);
    return is_live || fmax(factor, 1 / factor) > plain_factor;
}

bool unit_guess_judge(const UnitGuess *guess, Error *error)
{
    size_t best = best_fitting(guess);
    if (guess->values < FEWEST_VALUES || 2 * guess->fitting[best] <= guess->values)
        return true;
    Text other = guess->others[best].name;
    return fail(error,
                "%s has no unit, and most of its values lie outside the %.4g to %.4g %s of %s, but "
                "would fit if it is in %s\n"
                "State its unit, as in %s[%s], or convert it. If it is in %s, say --trust=units.",
                SHOWN(guess->name), guess->range.least, guess->range.most,
                SHOWN_STRING(guess->unit), guess->whose, SHOWN(other), SHOWN(guess->name),
                SHOWN(other), SHOWN_STRING(guess->unit));
}
