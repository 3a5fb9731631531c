// The options of a fit, for the two fitters and rg-cv, and which of them go together.
#pragma once

#include "cli/options.h"
#include "train/settings.h"

enum { SOLVER_NEWTON = 1, SOLVER_DESCENT };
enum { SEPARATION_FIRTH = 1, SEPARATION_FAIL };

typedef struct {
    FitSettings fit; // complete once the options are checked
    int solver, separation;
    const char *l1, *l2, *errors, *trace, *path;
    bool validates; // set by rg-cv, which has folds whatever the penalty

    bool partial, merge;
    const char *shard, *at, *map;
    size_t shards;
} FitOptions;

extern const Option fit_options[], linear_options[], logistic_options[], separation_options[];
extern const Option fold_options[], path_options[];
extern const Option fitter_options[], shard_options[], merge_options[], round_options[];

bool fit_options_check(FitOptions *options, Error *error);
