// Functions that learn constants from their argument's values. What a call learns, it spells: it is
// replaced by a term that needs to learn nothing.
#pragma once

#include "term/functions.h"

enum { MOST_SHARES = 65 };

// What was found of a call's first argument, in the rows that pass the filter.
typedef struct {
    size_t present, missing;

    // Of numbers.
    double quantiles[MOST_SHARES];
    size_t different; // how many values differ, counted up to MOST_SHARES

    // Of labels.
    const Names *labels;
    const size_t *rows; // for each

    // The call was made for each default predictor, and so does what it can with this one.
    bool is_lenient;
} Evidence;

struct Learner {
    bool counts_labels;

    // The shares at which it needs the quantiles. Returns how many. NULL where it counts labels.
    size_t (*shares)(const Term *call, double *shares);

    // The term that replaces the call; or NULL, with the error set.
    Term *(*conclude)(const Term *call, const Evidence *evidence, Error *error);

    // A predictor to be added beside one that has the call in it; or NULL. May itself be NULL.
    Term *(*companion)(const Term *call, const Evidence *evidence);
};

extern const Learner winsor_learner, impute_learner, lump_learner, spline_learner;

// Of the call itself, not of its arguments.
bool term_has_yet_to_learn(const Term *term);
