// The log loss, summed a row at a time.
#pragma once

#include "base/double_double.h"
#include "score/ratio.h"

// A loss can be as great as its logit, so the sum of finite ones could overflow. Those above this
// are summed apart, in units of it, where an infinite one can join them too.
#define HUGE_LOSS 0x1p512

// Zeroed, it is empty.
typedef struct {
    DoubleDouble ordinary;
    double huge;
} LossSum;

// A row of no weight adds nothing, even if it is a certain mistake.
static inline void loss_add(LossSum *sum, double loss, double weight)
{
    if (weight == 0)
        return;
    if (loss > HUGE_LOSS)
        sum->huge += weight * (loss / HUGE_LOSS);
    else
        dd_accumulate(&sum->ordinary, dd(weight * loss));
}

static inline double loss_mean(const LossSum *sum, double weight)
{
    return ratio(sum->ordinary.hi, weight) + ratio(sum->huge, weight) * HUGE_LOSS;
}

// -log(p), where p is the probability that has this logit.
static inline double loss_of_logit(double logit)
{
    if (logit < 0)
        return log1p(exp(logit)) - logit;
    return log1p(exp(-logit));
}
