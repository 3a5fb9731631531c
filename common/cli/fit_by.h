// The whole job of a fitter that is given --by: a fit for each group, written as one table.
#pragma once

#include "cli/fit_options.h"
#include "cli/tool.h"

bool fit_by_group(const FitOptions *options, const Invocation *invocation, Error *error);
