// --compare: each file is scored alone, and has a column.
#pragma once

#include "report.h"

// `pick` may be NULL. Any --require must hold in each file.
bool compare_files(Strings paths, const Settings *settings, const Condition *pick, Output *output,
                   Error *error);
