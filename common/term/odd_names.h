// Names such as "Close Date", typed within a term without their braces.
#pragma once

#include "base/names.h"

// Copies a term off the front of `rest`, with braces around each of the names that needs them.
// With `comma_ends` it stops after the comma that ends an item of a list. False if none did.
bool brace_odd_names(Buffer *out, Text *rest, const Names *names, bool comma_ends);
