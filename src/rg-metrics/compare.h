// --compare: a column for each file. Files of the same rows are scored on those that all predict.
#pragma once

#include "report.h"

// `pick` may be NULL. Any --require must hold in each file.
bool compare_files(Strings paths, const Settings *settings, const Pick *pick, Output *output,
                   Error *error);
