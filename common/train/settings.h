// The options of a fit, for the two fitters and rg-cv, and which of them go together.
#pragma once

#include "cli/options.h"
#include "fit/problem.h"

enum { SOLVER_NEWTON = 1, SOLVER_DESCENT };
enum { SEPARATION_FIRTH = 1, SEPARATION_FAIL };

typedef struct {
    bool linear, no_bias;
    Method method; // complete once the settings are checked
    int solver, separation;
    const char *errors, *positive, *trace;
    size_t memory;

    bool partial, merge;
    const char *shard, *at, *map;
    size_t shards;
} FitSettings;

extern const Option fit_options[], linear_options[], logistic_options[];
extern const Option trace_options[], shard_options[], merge_options[], round_options[];

bool fit_settings_check(FitSettings *settings, Error *error);

// The refusals that depend on what the design holds.
bool fit_settings_suit(const FitSettings *settings, const Shape *shape, size_t classes,
                       Error *error);
