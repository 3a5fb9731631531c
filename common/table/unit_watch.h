// Holds the columns that lack a unit to the range that a model, or the earlier files, have in one.
#pragma once

#include "csv/run.h"

extern const RowWatch unit_watch; // its owner is the table
