// A category, as a design spells it, is cat(x), cat(x,REFERENCE), absorb(x), or a product of those.
#pragma once

#include "base/names.h"
#include "term/term.h"

bool term_is_category(const Term *term);
bool term_is_plain_category(const Term *term); // one that is no product

// Whether it is absorb(x), or a product that has one.
bool category_asks_absorbing(const Term *category);

// What is 1 at that level and else 0: z=a, or (z=a)*(w=b). If `briefly`, z stands for a function
// that only renames some of z's labels, such as lump(z,20). The caller frees it.
Term *category_level_test(const Term *category, Text level, bool briefly);

// The other way about: the category and the level that a term tests for. False for any other term.
// The caller frees both.
bool category_of_test(const Term *test, Term **category, char **level);

// The reference level of each plain category met so far. Zeroed, it is empty.
typedef struct {
    Names categories; // by spelling
    char **levels;
} References;

// Chooses that of a plain category: the one that it names, or else the first of `order`, which
// lists the levels that have rows. Passes over a product.
void references_choose(References *references, const Term *category, const Names *levels,
                       const size_t *order, size_t count);

// For each level, whether it is a reference: a product's is, if that of any of its categories is.
// The caller frees the list.
bool *references_among(const References *references, const Term *category, const Names *levels);

void references_free(References *references);

// Refuses a category that names a reference which is not among its levels.
bool check_named_reference(const Term *category, const Names *levels, Error *error);
