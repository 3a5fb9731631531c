#include "curves.h"

#include <ctype.h>

#include "base/memory.h"
#include "unit/units.h"

static char *in_upper_case(Text name)
{
    char *upper = text_copy(name);
    for (size_t i = 0; i < name.length; i++)
        upper[i] = (char)toupper((unsigned char)upper[i]);
    return upper;
}

size_t names_add_upper(Names *names, Text name)
{
    char *upper = in_upper_case(name);
    size_t number = names_add(names, text_of(upper));
    free(upper);
    return number;
}

size_t curves_find(const CurveSet *set, Text name)
{
    char *upper = in_upper_case(name);
    size_t number = names_find(&set->taken, text_of(upper));
    free(upper);
    return number;
}

static bool is_taken(const CurveSet *set, const char *name)
{
    return text_equal_ignoring_case(text_of(name), text_of("WELL")) ||
           curves_find(set, text_of(name)) != NOT_FOUND;
}

// GR, or else GR_2, GR_3 and so on. The caller frees it.
static char *unused_name(const CurveSet *set, const char *stem)
{
    enum { MOST_TRIED = 100 }; // thousands of twins would otherwise take quadratic time
    char *name = text_copy(text_of(stem));
    for (size_t copy = 2; is_taken(set, name); copy++) {
        free(name);
        name = string_printf("%s_%zu", stem, copy > MOST_TRIED ? set->count + copy : copy);
    }
    return name;
}

void curves_add(CurveSet *set, HeaderLine line)
{
    Curve curve = {.mnemonic = text_copy(line.mnemonic.length ? line.mnemonic : text_of("UNNAMED")),
                   .unit = text_copy(unit_is_stated(line.unit) ? line.unit : text_of("")),
                   .description = text_copy(line.description),
                   .is_text = describes_text(line.description)};
    curve.name = unused_name(set, curve.mnemonic);
    names_add_upper(&set->taken, text_of(curve.name));
    APPEND(set->curves, set->count, curve);
}

void curves_rename(CurveSet *set, size_t curve, Text name)
{
    size_t holder = curves_find(set, name);
    if (holder != NOT_FOUND && holder != curve) {
        char *old = set->curves[holder].name;
        set->curves[holder].name = unused_name(set, old);
        free(old);
    }
    free(set->curves[curve].name);
    set->curves[curve].name = text_copy(name);

    names_free(&set->taken);
    for (size_t i = 0; i < set->count; i++)
        names_add_upper(&set->taken, text_of(set->curves[i].name));
}

void curves_free(CurveSet *set)
{
    for (size_t i = 0; i < set->count; i++) {
        free(set->curves[i].mnemonic);
        free(set->curves[i].name);
        free(set->curves[i].unit);
        free(set->curves[i].description);
    }
    free(set->curves);
    free(set->title);
    names_free(&set->taken);
}
