// Finding and replacing the parts of a term.
#pragma once

#include "term/term.h"

// Whether `part` is the term, or stands within it.
bool term_has_part(const Term *term, const Term *part);
