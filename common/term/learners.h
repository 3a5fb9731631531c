// Functions that learn constants from their argument's values. What a call learns, it spells: it is
// replaced by a term that needs to learn nothing.
#pragma once

#include "term/functions.h"

enum { MOST_SHARES = 65 };

// What was found of a call's first argument, in the rows that pass the filter.
typedef struct {
    size_t present;
    bool has_gaps; // in a row that has a target, and so might be fitted

    size_t different; // how many values differ; numbers only up to as many as the quantiles

    // Of numbers.
    double quantiles[MOST_SHARES];

    // Of labels.
    const Names *labels;
    const size_t *rows; // for each
} Evidence;

struct Learner {
    // The shares at which it needs the quantiles. Returns how many. NULL where it counts labels.
    size_t (*shares)(const Term *call, double *shares);

    // The term that replaces the call; or NULL, with the error set.
    Term *(*conclude)(const Term *call, const Evidence *evidence, Error *error);

    // Whether the learnt term has fewer columns, or does less, than the call asked for, because too
    // many values are equal. May be NULL.
    bool (*falls_short)(const Term *call, const Term *learnt);

    // A predictor to be added beside one that has the call in it; or NULL. May itself be NULL.
    Term *(*companion)(const Term *call, const Evidence *evidence);
};

extern const Learner winsor_learner, impute_learner, lump_learner, spline_learner, bins_learner;
extern const Learner impute_label_learner; // in place of impute_learner, for a category

// Of the call itself, not of its arguments.
bool term_has_yet_to_learn(const Term *term);
