// A source is a part of a term that is one column of values and does not learn, as log(x) is in
// spline(winsor(log(x)),4). From the sources, terms can learn again on any of a design's rows.
// A source of labels is spelt cat(z).
#pragma once

#include "term/term.h"

// The further source that a window over a term that learns needs: see term/positions.h.
#define POSITION_SOURCE "window position"

bool term_has_call_to_learn(const Term *term); // anywhere within it

// False if it learns, or is a call that stands for a category or for several columns.
bool may_be_source(const Term *term);

// Whether its argument is read as labels, even if they are numbers.
bool reads_labels(const Term *term);

// The source that a design's column of this term holds. The caller frees it.
Term *source_of_column(const Term *term);
