// A column without a unit is taken to be in that of a model or an earlier file. This refuses one
// whose values mostly lie outside the range known from there, and inside it in another unit.
#pragma once

#include "kernel/kernel.h"
#include "unit/units.h"

// Zeroed, it judges nothing.
typedef struct {
    Text name;
    const char *unit, *whose;
    Extent range;
    OtherUnit others[MOST_OTHER_UNITS];
    size_t other_count;

    size_t values, outside;
    size_t fitting[MOST_OTHER_UNITS]; // of those outside, the values that fit in each other unit
} UnitGuess;

// The texts are borrowed. `whose` is a file's name, or such as "the model".
void unit_guess_start(UnitGuess *guess, Text name, const char *unit, Extent range,
                      const char *whose, const Context *context);
void unit_guess_add(UnitGuess *guess, double value);

// Whether the values so far leave no doubt, however many may follow.
bool unit_guess_is_plain(const UnitGuess *guess, bool is_live);

// The caller puts its file in front of the refusal.
bool unit_guess_judge(const UnitGuess *guess, Error *error);
