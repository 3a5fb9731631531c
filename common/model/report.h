// A model as a person reads it.
#pragma once

#include "model/model.h"

void report_put(Buffer *out, const Model *model);
