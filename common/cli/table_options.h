// The options for reading a user's table.
#pragma once

#include "cli/options.h"
#include "csv/options.h"

extern const Option table_options[]; // of a TableOptions
