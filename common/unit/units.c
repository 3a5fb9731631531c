#include "unit/units.h"

#include "base/memory.h"

typedef enum {
    SLOWNESS,
    VELOCITY,
    DENSITY,
    FRACTION,
    CONCENTRATION,
    LENGTH,
    TIME,
    PRESSURE,
    GAUGE_PRESSURE, // above the air's, which is not known
    TEMPERATURE,
    RESISTIVITY,
    CONDUCTIVITY,
    POTENTIAL,
    PERMEABILITY,
    GAMMA_RAY,
    PHOTOELECTRIC_FACTOR,
    COUNT_RATE,
    ANGLE,
    MASS,
    FORCE,
} Quantity;

// A value in this unit is (value * size + zero) / per in the first unit of its quantity.
typedef struct {
    Quantity quantity;
    const char *spellings;
    double size, per, zero;
} Unit;

// The factors are definitions: a foot is 0.3048 m, a pound 0.45359237 kg, a US gallon 231 cubic
// inches, and standard gravity 9.80665 m/s2. Only that of psi is rounded, to 15 digits.
// Octal escapes are the micro and degree signs of Latin-1.
// A spelling may stand under two quantities, as F does; the unit that it meets then decides.
static const Unit units[] = {
    {SLOWNESS, "us/m|usec/m|µs/m|μs/m|uspm|us/meter|us/metre|microsec/m|\265s/m", 1, 1},
    {SLOWNESS,
     "us/ft|us/f|usec/ft|usec/f|µs/ft|μs/ft|µs/f|μs/f|uspf|us/feet|us/foot|microsec/ft|\265s/ft|\265s/f",
     1250, 381},
    {SLOWNESS, "ns/m", 1, 1000},
    {SLOWNESS, "ms/m|msec/m|s/km", 1000, 1},
    {SLOWNESS, "s/m|sec/m", 1e6, 1},

    {VELOCITY, "m/s|m/sec|mps", 1, 1},
    {VELOCITY, "km/s|km/sec|m/ms", 1000, 1},
    {VELOCITY, "ft/s|f/s|ft/sec|f/sec|fps", 381, 1250},
    {VELOCITY, "kft/s|kf/s|ft/ms", 1524, 5},
    {VELOCITY, "m/min", 1, 60},
    {VELOCITY, "ft/min|f/min", 127, 25000},
    {VELOCITY, "m/h|m/hr", 1, 3600},
    {VELOCITY, "ft/h|ft/hr|f/h|f/hr", 127, 1500000},
    {VELOCITY, "km/h|km/hr|kph|kmph", 5, 18},
    {VELOCITY, "mph|mi/h", 1397, 3125},

    {DENSITY, "kg/m3|k/m3|kg/m^3|kg/m³|kgm3", 1, 1},
    {DENSITY, "g/cm3|g/cc|g/c3|gm/cc|gm/cm3|gr/cc|gr/cm3|g/cm^3|g/cm³|gcc|g/ml|kg/l|t/m3", 1000, 1},
    {DENSITY, "lb/ft3|lbm/ft3|lb/f3", 453592370000, 28316846592},
    {DENSITY, "lb/gal|lbm/gal|lb/g|ppg", 453592370000, 3785411784},

    {FRACTION, "v/v|vol/vol|v/v_decimal|m3/m3|ft3/ft3|cfcf|frac|fraction|dec|decp|decimal", 1, 1},
    {FRACTION, "%|pu|p.u.|p.u|lpu|spu|dpu|percent|percnt|perc|pct|v/v_percent|vol%", 1, 100},

    {CONCENTRATION, "ppm|mg/kg", 1, 1},
    {CONCENTRATION, "ppb|ug/kg", 1, 1000},
    {CONCENTRATION, "%|percent|percnt|perc|pct|wt%", 10000, 1},

    {LENGTH, "m|meter|meters|metre|metres", 1, 1},
    {LENGTH, "km", 1000, 1},
    {LENGTH, "cm", 1, 100},
    {LENGTH, "mm", 1, 1000},
    {LENGTH, "ft|f|feet|foot", 381, 1250},
    {LENGTH, "in|inch|inches", 127, 5000},
    {LENGTH, ".1in|0.1in|0.1 in|0.1_in", 127, 50000},
    {LENGTH, "mi|mile|miles", 201168, 125},

    {TIME, "s|sec|secs|second|seconds", 1, 1},
    {TIME, "ms|msec", 1, 1000},
    {TIME, "us|usec|µs|μs", 1, 1e6},
    {TIME, "min|mins|minute|minutes", 60, 1},
    {TIME, "h|hr|hrs|hour|hours", 3600, 1},
    {TIME, "day|days|d", 86400, 1},

    {PRESSURE, "pa", 1, 1},
    {PRESSURE, "hpa|mbar", 100, 1},
    {PRESSURE, "kpa|kpaa", 1000, 1},
    {PRESSURE, "mpa", 1e6, 1},
    {PRESSURE, "gpa", 1e9, 1},
    {PRESSURE, "bar|bars|bara", 1e5, 1},
    {PRESSURE, "atm", 101325, 1},
    {PRESSURE, "psi|psia|lbf/in2", 689475729316836, 1e11},
    {PRESSURE, "kpsi|ksi", 689475729316836, 1e8},
    {GAUGE_PRESSURE, "kpag", 1, 1},
    {GAUGE_PRESSURE, "barg", 100, 1},
    {GAUGE_PRESSURE, "psig", 689475729316836, 1e14},

    {TEMPERATURE, "degc|deg c|deg_c|°c|c|dgc|celsius|\260c", 1, 1},
    {TEMPERATURE, "degf|deg f|deg_f|°f|f|dgf|fahrenheit|\260f", 5, 9, -160},
    {TEMPERATURE, "k|degk|kelvin", 20, 20, -5463},

    {RESISTIVITY, "ohm.m|ohmm|ohm-m|ohm*m|ohm_m|ohm m|ohm·m|ohm.m2/m|ohm/m|Ωm|Ω.m|Ω·m", 1, 1},
    {RESISTIVITY, "ohm.cm|ohmcm|ohm-cm", 1, 100},
    {RESISTIVITY, "ohm.ft|ohmft|ohm-ft|ohmf", 381, 1250},

    {CONDUCTIVITY, "s/m|mho/m|mhos/m", 1, 1},
    {CONDUCTIVITY, "ms/m|mmho/m|mmhos/m|mmho|mmhos|mmh/m|mmo/m", 1, 1000},

    {POTENTIAL, "v|volt|volts", 1, 1},
    {POTENTIAL, "mv|mvolt|mvolts|millivolt|millivolts", 1, 1000},

    {PERMEABILITY, "md|mdarcy|millidarcy|millidarcies", 1, 1},
    {PERMEABILITY, "d|darcy|darcies", 1000, 1},

    {GAMMA_RAY, "gapi|api|apiu|api-gr", 1, 1},
    {PHOTOELECTRIC_FACTOR, "b/e|b/elec|barn/e|barns/e|barns/electron", 1, 1},
    {COUNT_RATE, "cps|c/s|counts/s|1/s", 1, 1},
    {ANGLE, "deg|dega|degree|degrees|°", 1, 1},

    {MASS, "kg", 1, 1},
    {MASS, "g", 1, 1000},
    {MASS, "lb|lbs|lbm", 45359237, 1e8},

    {FORCE, "n|newton|newtons", 1, 1},
    {FORCE, "dan", 10, 1},
    {FORCE, "kn", 1000, 1},
    {FORCE, "kgf", 980665, 1e5},
    {FORCE, "lbf|lb|lbs", 44482216152605, 1e13},
    {FORCE, "klbf|klb|klbs|kip|kips", 44482216152605, 1e10},
};

// Case counts for nothing in LAS, but a writer who mixes the cases means them.
static bool is_excluded_by_case(Text spelling, const Unit *unit)
{
    if (text_is_any_of(spelling, "ms/m|s/m") && !text_is(spelling, "MS/M") &&
        !text_is(spelling, "S/M")) {
        bool siemens = text_has_any(spelling, "S");
        return siemens != (unit->quantity == CONDUCTIVITY);
    }
    return text_is(spelling, "mPa") || text_is(spelling, "Mm") || text_is(spelling, "mS");
}

static bool spells(Text spelling, const Unit *unit)
{
    return text_is_any_of(spelling, unit->spellings) && !is_excluded_by_case(spelling, unit);
}

static const Unit *unit_of_quantity(Text spelling, Quantity quantity)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i].quantity == quantity && spells(spelling, &units[i]))
            return &units[i];
    return NULL;
}

bool unit_is_stated(Text unit)
{
    unit = text_trim(unit);
    return unit.length && !text_is_any_of(unit, "-|--|---|_|.|?|none|unitless|n/a|na|unknown|unkn");
}

char *name_with_unit(Text name, Text unit)
{
    if (!unit.length)
        return text_copy(name);
    return string_printf("%.*s[%.*s]", (int)name.length, name.bytes, (int)unit.length, unit.bytes);
}

Text unit_without_brackets(Text unit)
{
    if (unit.length < 2)
        return unit;
    char opening = unit.bytes[0], closing = unit.bytes[unit.length - 1];
    Text inside = {unit.bytes + 1, unit.length - 2};
    bool enclosed = (opening == '[' && closing == ']') || (opening == '(' && closing == ')');
    // In (a)/(b), the first bracket closes early.
    for (size_t i = 0; i < inside.length && inside.bytes[i] != opening; i++)
        enclosed = enclosed && inside.bytes[i] != closing;
    return enclosed ? text_trim(inside) : unit;
}

bool is_array_index(Text inside)
{
    for (size_t i = 0; i < inside.length; i++)
        if (!is_digit(inside.bytes[i]) && !strchr(",:.- ", inside.bytes[i]))
            return false;
    return text_has_any(inside, "0123456789") || !inside.length;
}

bool unit_is_known(Text unit)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (spells(text_trim(unit), &units[i]))
            return true;
    return false;
}

static Conversion conversion_between(const Unit *from, const Unit *to)
{
    if (from == to)
        return (Conversion){0};
    return (Conversion){.changes = true,
                        .multiplier = from->size * to->per,
                        .offset = from->zero * to->per - to->zero * from->per,
                        .divisor = from->per * to->size};
}

bool unit_conversion(Text from, Text to, Conversion *conversion)
{
    *conversion = (Conversion){0};
    from = text_trim(from);
    to = text_trim(to);
    if (!unit_is_stated(from) || !unit_is_stated(to) || text_equal(from, to))
        return true;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!spells(from, &units[i]))
            continue;
        const Unit *target = unit_of_quantity(to, units[i].quantity);
        if (target) {
            *conversion = conversion_between(&units[i], target);
            return true;
        }
    }
    return !unit_is_known(from) && !unit_is_known(to) && text_equal_ignoring_case(from, to);
}

bool units_are_same(Text a, Text b)
{
    Conversion conversion;
    if (unit_is_stated(a) != unit_is_stated(b))
        return false;
    return unit_conversion(a, b, &conversion) && !conversion.changes;
}

void unit_convert_all(Conversion conversion, double *values, size_t count)
{
    if (!conversion.changes)
        return;
    for (size_t i = 0; i < count; i++)
        values[i] = unit_convert(conversion, values[i]);
}

size_t unit_alternatives(Text unit, OtherUnit others[MOST_OTHER_UNITS])
{
    size_t count = 0;
    for (const Unit *other = units; other < units + COUNT_OF(units); other++) {
        const Unit *own = unit_of_quantity(text_trim(unit), other->quantity);
        if (own && own != other && own->quantity != TIME && count < MOST_OTHER_UNITS)
            others[count++] = (OtherUnit){{other->spellings, strcspn(other->spellings, "|")},
                                          conversion_between(own, other)};
    }
    return count;
}

static bool are_of(Text a, Text b, Quantity one, Quantity other)
{
    return (unit_of_quantity(a, one) && unit_of_quantity(b, other)) ||
           (unit_of_quantity(a, other) && unit_of_quantity(b, one));
}

static const char *why_irreconcilable(Text a, Text b)
{
    if (are_of(a, b, SLOWNESS, VELOCITY))
        return "one is a slowness, the other a velocity";
    if (are_of(a, b, RESISTIVITY, CONDUCTIVITY))
        return "one is a resistivity, the other a conductivity";
    if (are_of(a, b, PRESSURE, GAUGE_PRESSURE))
        return "only one is a gauge pressure";
    if (unit_is_known(a) && unit_is_known(b))
        return "they measure different things";
    return "no conversion between them is known";
}

bool units_reconcile(Text name, Text from, Text to, const char *other, const Context *context,
                     Conversion *conversion, Error *error)
{
    if (unit_conversion(from, to, conversion) || context_trusts(context, GUARD_UNITS))
        return true;
    return fail(
        error,
        "%s has the unit %s here, but %s in %s, and %s\n"
        "Correct the unit where it is stated wrongly, or rename one if they are different curves. "
        "If the values need no conversion, say --trust=units.",
        SHOWN(name), SHOWN(from), SHOWN(to), other,
        why_irreconcilable(text_trim(from), text_trim(to)));
}
