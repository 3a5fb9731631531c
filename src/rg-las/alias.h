// --alias NAME=CURVE,...: one name for what vendors call by several.
#pragma once

#include "las.h"

bool aliases_check(Strings aliases, Error *error);

// Renames the log's curves. Unless `met` is NULL, it marks each alias whose name the log then has.
void aliases_apply(Las *las, Strings aliases, bool *met);
