#include "train/classes.h"

#include "base/memory.h"
#include "number/number.h"
#include "term/levels.h"

bool check_class_labels(const Design *design, const Context *context, Error *error)
{
    const Names *classes = &design->classes;
    const char *target = design_target(design)->header;
    bool has_fractions = false;
    for (size_t code = 0; code < classes->count; code++) {
        double value;
        if (!label_is_number(names_text(classes, code), &value) || value == floor(value))
            continue;
        has_fractions = true;
        if (value > 0 && value < 1)
            return fail(error,
                        "the target %s has the value %s, which is a share and no class\n"
                        "For successes out of trials, say rg-design -y SUCCESSES --trials N. "
                        "For a measurement, use rg-linfit, or a comparison such as -y 'Y>0.1'.",
                        SHOWN_STRING(target), SHOWN_NUMBER(value));
    }
    if (has_fractions && classes->count > 2 && !context_trusts(context, GUARD_CLASSES))
        return fail(
            error,
            "the target %s has fractions among its values, so it is no set of classes\n"
            "Use rg-linfit, or make it a comparison: rg-design -y 'Y>10'. If they are labels, say --trust=classes.",
            SHOWN_STRING(target));
    if (classes->count > MOST_CLASSES)
        return fail(
            error,
            "the target %s has more than the limit of 100 values, so it is no set of classes\n"
            "Use rg-linfit, or make it a comparison: rg-design -y 'Y>10'.",
            SHOWN_STRING(target));
    return true;
}

// Numbers, of which fewer than two rows share each, on average.
static bool looks_continuous(const Names *classes, const Sums *sums)
{
    if (classes->count <= 2 || 2 * (double)classes->count <= sums_frequency(sums))
        return false;
    for (size_t code = 0; code < classes->count; code++)
        if (!label_is_number(names_text(classes, code), &(double){0}))
            return false;
    return true;
}

// The code of the class that the design names as the reference; or NOT_FOUND.
static size_t baseline_of(const Design *design)
{
    const Strings *named = &design->recipe.steps[RECIPE_BASELINE];
    return named->count ? design_class_named(design, named->items[0]) : NOT_FOUND;
}

size_t *classes_in_order(const Design *design, const Sums *sums, const char *positive,
                         size_t *count)
{
    size_t *order = levels_sorted(&design->classes);
    *count = 0;
    for (size_t i = 0; i < design->classes.count; i++)
        if (sums_class(sums, order[i]).weight.hi > 0)
            order[(*count)++] = order[i];
    size_t first = baseline_of(design);
    if (positive && *count == 2)
        first = order[order[0] == design_class_named(design, positive) ? 1 : 0];
    for (size_t place = 1; place < *count; place++) {
        if (order[place] == first) {
            memmove(order + 1, order, place * sizeof *order);
            order[0] = first;
        }
    }
    return order;
}

static bool check_present(const Design *design, const size_t *classes, size_t count,
                          const char *positive, Error *error)
{
    const Names *names = &design->classes;
    if (count < 2)
        return fail(
            error,
            "the target %s has only one class, %s, so there is nothing to tell apart\nGive it rows of another class too.",
            SHOWN_STRING(design_target(design)->header),
            count ? SHOWN(names_text(names, classes[0])) : "or none");
    const Strings *baseline = &design->recipe.steps[RECIPE_BASELINE];
    if (baseline->count && baseline_of(design) != classes[0])
        return fail(error, "the reference class \"%s\" %s\nName another, such as \"%s\".",
                    SHOWN_STRING(baseline->items[0]),
                    positive && baseline_of(design) == classes[1] ? "is also the --positive one"
                                                                  : "is in no row that is fitted",
                    SHOWN(names_text(names, classes[0])));
    if (positive && count == 2 && design_class_named(design, positive) != classes[1])
        return fail(error, "--positive names %s, but the classes are %s and %s",
                    SHOWN_STRING(positive), SHOWN(names_text(names, classes[0])),
                    SHOWN(names_text(names, classes[1])));
    return true;
}

bool check_classes(const Training *training, const Sums *sums, const FitSettings *settings,
                   Error *error)
{
    const Design *design = &training->design;
    const Names *names = &design->classes;
    const char *target = design_target(design)->header;
    size_t first, second, count;
    if (!design->layout.family->has_classes)
        return true;
    if (levels_differ_in_case(names, &first, &second))
        return fail(
            error,
            "the target %s has labels that differ only in case: \"%s\" and \"%s\"\nSpell each class one way.",
            SHOWN_STRING(target), SHOWN(names_text(names, first)),
            SHOWN(names_text(names, second)));
    if (looks_continuous(names, sums) && !context_trusts(training->context, GUARD_CLASSES))
        return fail(
            error,
            "the target %s is a number with most values different, so it is no set of classes\n"
            "Use rg-linfit. If they are labels, say --trust=classes.",
            SHOWN_STRING(target));
    size_t *classes = classes_in_order(design, sums, settings->positive, &count);
    bool ok = check_present(design, classes, count, settings->positive, error) &&
              fit_settings_suit(settings, &design->layout, count, error);
    free(classes);
    return ok;
}
