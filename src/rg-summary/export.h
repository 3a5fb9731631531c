// A model's prediction, for another program to work out from the raw columns.
#pragma once

#include "base/context.h"
#include "model/model.h"
#include "steps.h"

// The probability of `class_label`, unless that is NULL. Then it is the prediction of a linear
// model, the probability of the positive class of two, or the likeliest of more.
bool export_put(Buffer *out, const Model *model, const Language *language, const char *class_label,
                const Context *context, Error *error);
