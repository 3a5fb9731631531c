// The exact minimum of a quadratic and a penalty that has some l1.
#pragma once

#include "fit/penalty.h"

// As penalty_minimise.
bool lasso_minimise(const Penalty *penalty, const Triangle *a, const DoubleDouble *target,
                    const Selection *selection, DoubleDouble *b);
