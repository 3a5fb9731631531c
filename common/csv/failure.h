// The line with which one of our tools tells the next in the pipe that it failed.
#pragma once

#include "base/error.h"

// False if the line, or one of the lines, tells that an earlier tool failed.
bool refuse_failure_line(Text line, Error *error);
bool refuse_failure_among(Text lines, Error *error);

// For a line that starts with FAILURE_MARK. Always false.
bool fail_after_upstream(Text line, Error *error);
