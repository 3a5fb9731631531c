// How a table's cells were read, as steps of a recipe, so that the next table is read alike.
#pragma once

#include "header/recipe.h"
#include "table/table.h"

// Once the columns that are used are known.
void table_record_reading(const Table *table, Recipe *recipe);

// What the user has typed comes first.
void options_replay_reading(TableOptions *options, const Recipe *recipe);

// The columns of codes are those that were so in training, whatever this table's first rows hold.
void table_replay_codes(Table *table, const Recipe *recipe);
