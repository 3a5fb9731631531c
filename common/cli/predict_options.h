// The options of the tools that predict.
#pragma once

#include "cli/options.h"
#include "model/inputs.h"
#include "model/predictor.h"

extern const Option predict_options[]; // of a PredictSettings
extern const Option input_options[];   // of an InputSettings

// For a tool whose operands are MODEL [FILE]...
bool check_model_operand(const char *tool, Strings operands, Error *error);
