// The guards that --trust has turned off.
#pragma once

#include <stdbool.h>

#include "base/guard.h"

void trust_set(GuardSet trusted);
bool is_trusted(Guard guard);
