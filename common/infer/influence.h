// How far one row stands from a fit, and how much it moves it: R's hatvalues, rstudent and
// cooks.distance (Belsley, Kuh and Welsch, 1980; for other families, Williams, 1987).
#pragma once

#include "family/family.h"

typedef struct {
    double leverage, studentized, cooks; // NaN where undefined
} Influence;

// The residual is the family's. `sigma` is NaN where the family has no dispersion to estimate.
Influence influence_of(Residual residual, double rank, double sigma, double df_residual);
