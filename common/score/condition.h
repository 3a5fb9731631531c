// The tests of --require and the goals of --pick, such as recall>=0.9.
#pragma once

#include "term/term.h"

typedef struct {
    const char *text;
    Text metric;
    bool has_bound;      // else it is only a score's name
    TermKind comparison; // from TERM_LESS to TERM_IS
    double bound;
} Condition;

bool condition_parse(Condition *condition, const char *text);
bool condition_holds(const Condition *condition, double value); // never of NaN
