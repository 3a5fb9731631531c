// Some default marks are also labels: NA is North America among EU and SA, and Na is sodium among
// K and Mg. Only the user can say which is meant.
#pragma once

#include "base/names.h"
#include "csv/block.h"

// The mark that would be at home among a text column's labels, or NULL.
const char *mark_like_labels(const Names *labels, const MissingMarks *marks);

// Refuses the first row that is kept and has that mark in the column.
void refuse_mark_among_codes(Block *block, size_t column);
