// Pairs the rows of several tables of predictions, so that models are compared on the rows that
// all of them predict, and their losses row by row.
#pragma once

#include "base/spool.h"
#include "score/observations.h"

// One table's rows, as a rehearsal has found them.
typedef struct {
    Predictions predictions;
    Seen seen;
    Operand fold;
    Names folds;
    bool has_loss;          // predicted labels alone have none
    bool first_is_negative; // of the labels of two classes
    Spool rows;
    size_t count;
} PairedRows;

// Leaves the table ready to be run. Free the rows even if this fails.
bool paired_rows_read(PairedRows *rows, Table *table, const ScoreSettings *settings, Error *error);
void paired_rows_free(PairedRows *rows);

typedef struct {
    bool is_paired;      // the tables have the same rows, with the same truth
    bool *is_shared;     // for each row, whether all predict it; NULL unless they are paired
    size_t shared, lost; // the rows that all predict, and those that only some do
    bool has_same_folds; // on the shared rows
} Pairing;

// Free is_shared even if this fails.
bool pairing_find(Pairing *pairing, const PairedRows *tables, size_t count, Error *error);

typedef struct {
    double mean, std_error;
} LossDifference;

// The loss of `rows` less that of `first`, in each group of `rows`. The caller frees them.
LossDifference *pairing_differences(const Pairing *pairing, const PairedRows *first,
                                    const PairedRows *rows, Error *error);
