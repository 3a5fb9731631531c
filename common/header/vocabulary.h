// The names that the tools give their own columns. Each is a tag around a term's spelling, as in
// as_weight(1/w) or pred(DTS), but for the bias. No other file spells one out.
#pragma once

#include "base/text.h"

typedef enum {
    TAG_NONE,

    // The roles of a design's columns.
    TAG_WEIGHT,
    TAG_COUNT,
    TAG_TRIALS,
    TAG_OFFSET,
    TAG_GROUP,
    TAG_CLUSTER,
    TAG_KEEP,
    TAG_SOURCE, // what a term has learnt from, for each fold to learn from again

    // What rg-predict and rg-cv add.
    TAG_TRUTH,
    TAG_PROBABILITY,
    TAG_PREDICTION,
    TAG_LOGIT,
    TAG_ODDS,
    TAG_FILLED,
    TAG_LOW,
    TAG_HIGH,
    TAG_OUTSIDE,
    TAG_RESIDUAL,
    TAG_LEVERAGE,
    TAG_STUDENTIZED,
    TAG_COOKS,
    TAG_EFFECT, // around a term of the model, or the bias, and not the target

    TAG_KINDS,
} Tag;

enum { MOST_CLUSTERINGS = 2 }; // columns of TAG_CLUSTER in one design

typedef struct {
    const char *name;
    bool is_role;
    bool is_carried;         // a role that has no part in the model's equation, or in its weights
    bool follows_prediction; // it says nothing true once its pred(...) has been replaced
    bool has_its_terms_unit;
} TagMeaning;

extern const TagMeaning tag_meanings[TAG_KINDS];

// The header's tag, and unless `inside` is NULL what stands within it: all of it, for TAG_NONE.
Tag header_tag(Text header, Text *inside);

// A new header; the caller frees it.
char *header_make(Tag tag, const char *spelling);

// A design's column of ones. Its header also carries any recipe: bias(...).
#define BIAS_NAME "bias"

bool header_is_bias(Text header);

// What stands within bias(...); nothing for any other header.
Text header_recipe(Text header);

// Starts the line with which a tool that has failed ends its output.
#define FAILURE_MARK "#rg-failed:"
