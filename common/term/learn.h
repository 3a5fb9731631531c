// The passes over a table in which terms learn their constants.
#pragma once

#include "term/program.h"

// A term that may have calls in it that learn.
typedef struct {
    Term *term;      // changed in place
    bool is_lenient; // see Evidence
    Term **companions;
    size_t companion_count;
} Pupil;

// `scope` has the definitions and the group, and no steps; its definitions learn too. `filter` may
// be NULL, and so may `repeats`, the pupil's term that says how many rows each stands for.
// There is a pass for each depth of nesting, and none if nothing learns. The table is left
// ready to be run again, and keeps `memory` bytes at most in memory for that and for the values.
bool learn_terms(Program *scope, const Term *filter, Term *repeats, Pupil *pupils, size_t count,
                 size_t memory, Error *error);
