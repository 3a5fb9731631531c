#include "convert.h"

static Text cut_name(Text *rest, char separator)
{
    return text_trim(text_cut(rest, separator));
}

bool aliases_check(Strings aliases, Error *error)
{
    for (size_t i = 0; i < aliases.count; i++) {
        Text curves = text_of(aliases.items[i]), name = cut_name(&curves, '=');
        if (!name.length || !text_trim(curves).length)
            return fail_usage(error,
                              "--alias takes NAME=CURVE,..., as in RHOB=RHOZ,DEN, not \"%s\"",
                              SHOWN_STRING(aliases.items[i]));
        if (text_equal_ignoring_case(name, text_of("WELL")))
            return fail_usage(error,
                              "--alias cannot give a curve the name WELL, which is the well's");
    }
    return true;
}

// A curve that has the name already comes first, unless the list gives it another place.
static size_t first_of(const Las *las, Text name, Text curves)
{
    size_t first = NOT_FOUND, own = las_curve_named(las, name);
    bool lists_own = false;
    while (curves.length) {
        size_t curve = las_curve_named(las, cut_name(&curves, ','));
        if (first == NOT_FOUND)
            first = curve;
        if (curve == own)
            lists_own = true;
    }
    return own == NOT_FOUND || lists_own ? first : own;
}

bool las_open_aliased(Las *las, const char *path, const LasSettings *settings, bool *met,
                      Error *error)
{
    if (!las_open(las, path, settings->log, settings->context, error))
        return false;
    Strings aliases = settings->aliases;
    for (size_t i = 0; i < aliases.count; i++) {
        Text curves = text_of(aliases.items[i]), name = cut_name(&curves, '=');
        size_t curve = first_of(las, name, curves);
        if (curve == NOT_FOUND)
            continue;
        curves_rename(las->log, curve, name);
        if (met)
            met[i] = true;
    }
    return true;
}
