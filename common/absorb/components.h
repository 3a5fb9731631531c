// A row links its levels. Within each set of linked levels of two categories, the same may be
// added to one category and taken from the other, so each set costs a degree of freedom (Abowd,
// Creecy and Kramarz, 2002). Of more categories, each is paired with the larger one that gives the
// most sets (Correia, 2017), and ties.h counts what that leaves out.
#pragma once

#include "absorb/system.h"
#include "fit/fit.h"

// How one absorbed category stands to a larger one. Categories are numbered as in the system.
typedef struct {
    size_t category, partner;
    size_t sets;
    uint32_t *set; // for each place of the two: one place of its set, the same for them all
} Pairing;

// Zeroed, it is empty.
typedef struct {
    Pairing *pairings; // for each category after the first
    size_t count;
    LevelSystem places;  // of the system that they were found in: its numbering and diagonal only
    size_t levels, ties; // those that have rows; and the sets of all the pairings
} Components;

void components_find(Components *components, const LevelSystem *system);
void components_free(Components *components);

// Of all the estimates that predict alike, moves to the one that a dense fit gives: references are
// 0, and so is the last level of each set that has none, which is marked as aliased.
void components_anchor(const Components *components, const Problem *problem, Fit *fit);
