// The last step of rg-linfit and rg-logfit: the fit, its trace, and the model or its report.
#pragma once

#include "cli/fit_options.h"
#include "cli/output.h"
#include "cli/tool.h"
#include "shard/leader.h"

// With a leader, the training is that leader's and the rows are its shards'. Else it is NULL.
bool fitter_fit(const Training *training, const FitOptions *options, Leader *leader, Output *output,
                Error *error);

// The whole job where a penalty is cv: reads the design, chooses, and fits.
bool fitter_choose_and_fit(const FitOptions *asked, const Invocation *invocation, Error *error);
