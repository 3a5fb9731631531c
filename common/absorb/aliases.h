// Which new rows a model with absorbed categories can predict: see sums/aliases.h. A row may also
// join levels that no chain of training rows links.
#pragma once

#include "absorb/absorption.h"

// `tie` gives the levels values, by place, that add up to 0 in just the rows that can be predicted;
// it is NULL if any levels can be. The test is left zeroed where every row can be predicted.
void absorbed_alias_test_make(AliasTest *test, const Absorption *absorption, const double *tie);
