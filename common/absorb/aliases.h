// Which new rows a model with absorbed categories can predict: see fit/aliases.h. A row may also
// join levels that no chain of training rows links.
#pragma once

#include "absorb/start.h"

// Leaves the test zeroed where every row can be predicted.
bool absorbed_alias_test_make(AliasTest *test, const Absorption *absorption, Error *error);
