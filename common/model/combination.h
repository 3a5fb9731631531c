// Weighted sums of a model's coefficients. `weights` has a number for each row of its table.
#pragma once

#include "model/model.h"

// The sum's standard error; NaN if the model has none for some coefficient in it.
double combination_error(const Model *model, const double *weights);

// False if the sum would be another had the fit left out other aliased columns.
bool combination_is_determined(const Model *model, const double *weights);

// The greatest size that a coefficient's column had in training.
double largest_value(const Model *model, const Coefficient *coefficient);
