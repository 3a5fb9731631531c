// The options that choose the columns of predictions, for rg-predict and rg-cv.
#pragma once

#include "cli/options.h"
#include "model/predictor.h"

extern const Option predict_options[]; // of a PredictSettings
