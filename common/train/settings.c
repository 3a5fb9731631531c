#include "train/settings.h"

bool refuse_pairs(Feature first, const Feature *others, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++)
        if (first.given && others[i].given)
            return fail_usage(error, "%s cannot be combined with %s", first.name, others[i].name);
    return true;
}

bool fit_settings_suit(const FitSettings *settings, const RowLayout *layout, size_t classes,
                       Error *error)
{
    const Method *method = &settings->method;
    if (method->asks_for_classical && (layout_has_sampling_weights(layout) || method->balanced))
        return fail_usage(
            error,
            "--errors classical cannot be combined with sampling weights, whose scale means nothing\n"
            "Leave it out. For rows that stand for several, use rg-design --count; and for an exposure, --offset.");

    Feature many = {"more than two classes", classes > 2};
    Feature offset = {"an offset", layout->has_offset};
    Feature counts = {"--count", layout->counted};
    Feature trials = {"--trials", layout->has_trials};
    Feature several = {"anything but one numeric predictor",
                       layout_numbers(layout) != 2 || layout->factor_count};
    Feature firth = {"--firth", method->firth};
    Feature hc3 = {"--errors hc3", method->errors == ERRORS_HC3};
    Feature hac = {"--errors hac", method->errors == ERRORS_HAC};
    Feature positive = {"--positive", settings->positive != NULL};
    Feature rma = {"--rma", method->rma};
    return EXCLUDES(error, firth, many) && EXCLUDES(error, hc3, many) &&
           EXCLUDES(error, positive, many, trials) && EXCLUDES(error, offset, many) &&
           EXCLUDES(error, hac, counts) && EXCLUDES(error, rma, several, offset);
}
