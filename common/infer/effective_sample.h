// How many rows and coefficients a robust error rests on, counted as fixest counts them (Berge,
// 2018). A row that is alone in its level has no residual, so it counts as no row and its level as
// no coefficient. A category whose every level lies within one cluster costs no degrees of freedom.
#pragma once

#include "fit/fit.h"
#include "fit/level_tally.h"

// Zeroed, it is empty.
typedef struct {
    double rows, coefficients;
    double nested_coefficients; // of those, the levels of categories that lie within clusters
    bool has_categories;
    LevelTally tally;  // of the rows that count, where there are categories
    bool *is_untested; // by column: a level that has no rows that count, or has them in one cluster
} EffectiveSample;

// For errors of the kind in fit->errors. Free the sample even if this fails.
bool effective_sample_take(EffectiveSample *sample, const Problem *problem, const Fit *fit,
                           Error *error);
void effective_sample_free(EffectiveSample *sample);

// Takes away the errors of untested levels, and of whatever is measured from one.
void effective_sample_blank_errors(const EffectiveSample *sample, const RowLayout *layout,
                                   Fit *fit);
