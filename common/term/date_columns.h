// A date that a term takes as a number looks like any other column in a design. An export must
// read it otherwise, so the recipe names it.
#pragma once

#include "header/recipe.h"
#include "term/program.h"

// Adds the dates among the table's columns marked in `sources`, if they are read as days.
void record_date_columns(Recipe *recipe, const Program *program, const bool *sources);
