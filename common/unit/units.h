// Units of measure: which spellings are one unit, and how values pass from one unit to another.
// A unit that is not known is only ever the same as itself, whatever its case.
#pragma once

#include "base/context.h"

// The new value is (value * multiplier + offset) / divisor. The three are whole numbers, so that
// 250 us/m is 76.2 us/ft to the last digit. Zeroed, it changes nothing.
typedef struct {
    bool changes;
    double multiplier, offset, divisor;
} Conversion;

static inline double unit_convert(Conversion conversion, double value)
{
    if (!conversion.changes)
        return value;
    return (value * conversion.multiplier + conversion.offset) / conversion.divisor;
}

// For a difference of two values, such as a residual or a distance, which takes no offset.
static inline double unit_convert_difference(Conversion conversion, double difference)
{
    conversion.offset = 0;
    return unit_convert(conversion, difference);
}

void unit_convert_all(Conversion conversion, double *values, size_t count);

// False for an empty text, and for those that stand in for one: "-", "none", "unitless".
bool unit_is_stated(Text unit);

// DT[us/ft]; or just the name, if the unit is empty. The caller frees it.
char *name_with_unit(Text name, Text unit);

Text unit_without_brackets(Text unit); // as in [m] or (m)

// What stands in the brackets of NMR[1], a[2,3] and x[0:4] is no unit; but 1/s is one.
bool is_array_index(Text inside);

// Whether it is in our list.
bool unit_is_known(Text unit);

// Whether the two spell one unit, as g/cc and G/C3 do; or neither is stated.
bool units_are_same(Text a, Text b);

// False if the two cannot be reconciled. Where either is not stated, nothing changes.
bool unit_conversion(Text from, Text to, Conversion *conversion);

typedef struct {
    Text name;
    Conversion conversion; // into it
} OtherUnit;

// Lists the other units of the same quantity, and returns their number. A time has none, since any
// span of time is plausible.
enum { MOST_OTHER_UNITS = 16 };
size_t unit_alternatives(Text unit, OtherUnit others[MOST_OTHER_UNITS]);

// As unit_conversion, for the column `name`, with the refusal that every tool gives:
//     DT has the unit ohm.m here, but us/ft in OTHER, and ...
// `other` is a file's name, or such as "the model". The caller puts its own file in front.
// With --trust=units, units that cannot be reconciled change nothing.
bool units_reconcile(Text name, Text from, Text to, const char *other, const Context *context,
                     Conversion *conversion, Error *error);
