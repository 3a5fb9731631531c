#include "distance.h"

#include "sniff/figure.h"

bool distance_read(const char *option, Distance *distance, Error *error)
{
    *distance = (Distance){INFINITY, text_of("")};
    if (!option)
        return true;
    Figure figure;
    bool is_figure = figure_split(text_of(option), &figure) && !figure.bound && !figure.is_negative;
    if (!is_figure || !number_read(figure.digits, '.', &distance->size) || isinf(distance->size))
        return fail_usage(error,
                          "--within takes a distance of 0 or more, such as 0.1, 2ft or 5min, "
                          "not \"%s\"",
                          SHOWN_STRING(option));
    distance->unit = figure.unit;
    return true;
}

static bool time_on_scale(Distance distance, double *size, Error *error)
{
    Conversion conversion;
    if (!unit_conversion(distance.unit.length ? distance.unit : text_of("day"), text_of("us"),
                         &conversion))
        return fail(error,
                    "--within: the keys are dates, but %s is no unit of time\n"
                    "Use ms, s, min, h or d.",
                    SHOWN(distance.unit));
    *size = unit_convert_difference(conversion, distance.size);
    return true;
}

bool distance_on_scale(Distance distance, bool of_dates, const char *key_unit, double *size,
                       Error *error)
{
    *size = distance.size;
    if (of_dates)
        return time_on_scale(distance, size, error);
    if (!distance.unit.length)
        return true;
    if (!key_unit)
        return fail(error,
                    "--within is in %s, but neither table gives its key a unit\n"
                    "Give --within a bare number, or name the key's unit, as in DEPTH[m].",
                    SHOWN(distance.unit));
    Conversion conversion;
    if (!unit_conversion(distance.unit, text_of(key_unit), &conversion))
        return fail(error,
                    "--within is in %s, which cannot be converted to the key's %s\n"
                    "Give --within a bare number, in the key's unit.",
                    SHOWN(distance.unit), SHOWN_STRING(key_unit));
    *size = unit_convert_difference(conversion, distance.size);
    return true;
}
