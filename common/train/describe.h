// A model's facts: its method, and its statistics as R defines them.
#pragma once

#include "train/training.h"

void describe_model(Model *model, const Training *training, const Method *method);
