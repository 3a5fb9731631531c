// Input that is no table at all gets a message that says what it is.
#pragma once

#include "base/error.h"

bool refuse_binary_format(Text start, const char *name, Error *error);

// Also refuses LAS, our own models, and the output of a tool that failed.
bool refuse_foreign_format(Text start, const char *name, Error *error);

// False if the line, or one of the lines, tells that an earlier tool failed.
bool refuse_failure_line(Text line, Error *error);
bool refuse_failure_among(Text lines, Error *error);

// For a line that starts with FAILURE_MARK. Always false.
bool fail_after_upstream(Text line, Error *error);
