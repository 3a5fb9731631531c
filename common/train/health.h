// The notes on a fit that is right, but may not mean what it seems to. All come from the sums.
#pragma once

#include "base/context.h"
#include "model/model.h"

void note_health(const Context *context, const Model *model, const Sums *sums);
