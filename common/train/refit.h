// A fold's own design, for terms that learn: what rg-design would make of its training rows.
//
// The whole table's design lists its terms as they were asked for, and has their sources among its
// columns (plan/sources.h). So its text serves as the table: the terms learn from the training rows
// in it, and are then worked out for all the rows.
#pragma once

#include "model/design_asked.h"
#include "train/training.h"

// Refuses a design whose terms learnt in a way that cannot be repeated.
bool refit_is_possible(const Design *design, Error *error);

typedef struct {
    const Training *whole; // which has kept its text
    AskedTerms asked;      // in which each source has become the name of its column
    Term *positions;       // their column, if a window is over a term that learns; or NULL
} Refit;

// Free it even if this fails.
bool refit_open(Refit *refit, const Training *whole, Error *error);
void refit_free(Refit *refit);

// It must not be moved.
typedef struct {
    Training training; // of the training rows alone
    Spool held_rows;   // the held-out ones that are complete, a chunk for each of the whole's
    Folds held_folds;  // of those
} RefitFold;

// `held_out` is of all the rows. Free the fold even if this fails.
bool refit_load(RefitFold *fold, const Refit *refit, const HeldOut *held_out,
                const FitSettings *settings, Error *error);
void refit_fold_free(RefitFold *fold);
