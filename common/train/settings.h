// What a fit is to be, as the user has asked.
#pragma once

#include "base/memory.h"
#include "fit/problem.h"
#include "resample/folds.h"

typedef struct {
    const Family *family;
    bool no_bias;
    Method method;
    FoldSettings folds;   // for rg-cv, and to choose a penalty; a count of 0 for the default
    const char *positive; // the positive class's label, or NULL
    const char *by;       // the column for each of whose values there is a fit, or NULL
    size_t memory;        // for the rows; 0 for the default
} FitSettings;

// An option, or a property of a design, by the name that a message gives it.
typedef struct {
    const char *name;
    bool given;
} Feature;

// Refuses `first` together with any of the others.
#define EXCLUDES(error, first, ...)                                                                \
    refuse_pairs(first, (Feature[]){__VA_ARGS__}, COUNT_OF(((Feature[]){__VA_ARGS__})), error)
bool refuse_pairs(Feature first, const Feature *others, size_t count, Error *error);

// The refusals that depend on what the design holds. `classes` is 0 until it is known.
bool fit_settings_suit(const FitSettings *settings, const RowLayout *layout, size_t classes,
                       Error *error);
