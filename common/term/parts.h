// Finding and replacing the parts of a term.
#pragma once

#include "term/term.h"

// Whether `part` is the term, or stands within it.
bool term_has_part(const Term *term, const Term *part);

// A copy with `by` in place of each such part. The caller frees it.
Term *term_with_part(const Term *term, const Term *part, const Term *by);

// The first call of a window, such as lag(x,1), within the term; or NULL.
const Term *term_find_window(const Term *term);
