// Input that is no table at all gets a message that says what it is.
#pragma once

#include "base/error.h"

bool refuse_binary_format(Text start, const char *name, Error *error);

// Also refuses JSON, LAS, our own models, and the output of a tool that failed.
bool refuse_foreign_format(Text start, const char *name, Error *error);
