// The whole job of a program that fits by maximum likelihood: on a design, or on shards of one.
#pragma once

#include "cli/fit_options.h"
#include "cli/tool.h"

// The context is the program's FitOptions.
bool run_likelihood_fitter(void *context, const Invocation *invocation, Error *error);
