// The groups along which a design's windows ran. A partial fit lists them, because a group that is
// cut between two shards has had its windows cut too.
#pragma once

#include "csv/block.h"
#include "model/design.h"

bool design_has_windows(const Design *design);

// In order, for each block of a design that has windows. The labels are kept as escaped text.
void window_groups_add(Names *groups, const Design *design, const Block *block);
