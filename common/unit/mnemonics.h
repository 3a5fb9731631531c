// The names that logging companies customarily give one measurement. No curve is renamed by
// them: whether two tools' curves may stand for each other is the user's to say.
#pragma once

#include "base/names.h"

// The first of `names` that is another name for the curve, whatever its case; or NOT_FOUND.
size_t mnemonic_among(const Names *names, Text curve);

bool mnemonic_is_depth(Text curve);

// More loosely, whether a name has a word for a depth, as TVD and top_depth have; or one for a
// depth, a time or a coordinate, whose values in one table say nothing of those in the next.
bool name_is_of_depth(Text name);
bool name_is_of_position(Text name);
