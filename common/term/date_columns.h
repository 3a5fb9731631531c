// A date, or a true or false, that a term takes as a number looks like any other column in a
// design. An export must read it otherwise, so the recipe names it.
#pragma once

#include "header/recipe.h"
#include "term/program.h"

// Adds such columns among those marked in `sources`, and the zone of times that are taken apart.
void record_date_columns(Recipe *recipe, const Program *program, const bool *sources);
