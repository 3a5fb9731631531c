// The scores that follow from the four outcomes of calling rows positive or negative.
#pragma once

#include "base/text.h"

typedef struct {
    double tp, fp, fn, tn;
} Outcomes;

typedef enum { ACCURACY, PRECISION, RECALL, SPECIFICITY, F1, BALANCED_ACCURACY, MCC, RATES } Rate;

const char *rate_name(Rate rate);
Rate rate_named(Text name); // or RATES

// NaN where it is undefined.
double rate_of(Rate rate, const Outcomes *outcomes);
