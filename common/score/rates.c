#include "score/rates.h"

#include "score/ratio.h"

static const char *const names[RATES] = {"accuracy", "precision",         "recall", "specificity",
                                         "f1",       "balanced_accuracy", "mcc"};

const char *rate_name(Rate rate)
{
    return names[rate];
}

Rate rate_named(Text name)
{
    for (Rate rate = ACCURACY; rate < RATES; rate++)
        if (text_is(name, names[rate]))
            return rate;
    return RATES;
}

double rate_of(Rate rate, const Outcomes *outcomes)
{
    double tp = outcomes->tp, fp = outcomes->fp, fn = outcomes->fn, tn = outcomes->tn;
    switch (rate) {
    case ACCURACY: return ratio(tp + tn, tp + fp + fn + tn);
    case PRECISION: return ratio(tp, tp + fp);
    case RECALL: return ratio(tp, tp + fn);
    case SPECIFICITY: return ratio(tn, tn + fp);
    case F1: return ratio(2 * tp, 2 * tp + fp + fn);
    case BALANCED_ACCURACY: return (ratio(tp, tp + fn) + ratio(tn, tn + fp)) / 2;
    default:
        return bounded_ratio(tp * tn - fp * fn,
                             sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)));
    }
}
