// The options that rg-metrics and rg-plot share.
#pragma once

#include "cli/options.h"
#include "score/settings.h"

extern const Option score_options[]; // of a ScoreSettings
