// Notes and errors, on standard error.
#pragma once

#include "base/error.h"

void message_start(const char *tool, bool quiet);
const char *message_tool(void);
bool message_is_quiet(void);

void message_print(const char *message);
