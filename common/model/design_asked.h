// A design's terms as its user asked for them, before they learnt their constants.
#pragma once

#include "model/design.h"

// It owns its terms. Zeroed, it is empty.
typedef struct {
    Term **terms;
    Tag *roles; // of each: TAG_NONE for a predictor, and TAG_TRUTH for the target
    size_t count;

    // The calls within them that learn, by the start of what they become, such as clip(x). Each is
    // NULL if two different calls become alike. Such a term that the user typed is here in full.
    Names becoming;
    const Term **calls;
} AskedTerms;

// They are empty if nothing learnt. Free them even if this fails.
bool design_read_asked(AskedTerms *asked, const Design *design, Error *error);
void asked_terms_free(AskedTerms *asked);

// A copy of one of the design's terms, with winsor(x), impute(x) and bins(x,N) in place of the
// clip(), coalesce() and cut() that they became. The caller frees it.
Term *term_as_asked(const AskedTerms *asked, const Term *term);
