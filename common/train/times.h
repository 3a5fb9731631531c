// The order of the values of rg-cv --forward.
#pragma once

#include "base/error.h"
#include "base/names.h"
#include "header/recipe.h"

// Sets each label's rank, from 0, which equal times share. They must be all numbers, all dates, or
// all names of one length that start with a year, such as 2024-Q1.
bool rank_times(const Names *labels, const Recipe *recipe, size_t *rank_of, Error *error);
