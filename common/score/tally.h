// What scoring needs of a table of predictions, for each group of --by (or the one of all rows).
// Rows are those of the expanded table: a row with a count or trials is so many of them.
#pragma once

#include "score/confusion.h"
#include "score/loss.h"
#include "score/observations.h"
#include "score/ranking.h"
#include "score/regression.h"

typedef struct {
    double rows;        // that were scored
    double skipped;     // that lack something
    double unpredicted; // those of the skipped that have a truth

    RegressionSums regression;
    double bounded, covered; // the weight of the rows with an interval, and of those within it

    double class_weight;
    LossSum loss; // from logits, or from the probabilities of more than two classes
} GroupTally;

typedef struct {
    const Context *context;
    Predictions predictions;
    Seen seen;
    size_t group_count;
    GroupTally *groups;

    Confusion confusion;
    Ranking ranking; // by group; with more than two classes, by group and class
    bool ranks_classes;
    size_t *order;    // the labels' codes; of two, the positive is the second
    double threshold; // where a score decides the label

    const bool *is_shared; // for each row still to come, whether it may be scored; or NULL
} Tally;

// Free it even if this fails.
bool tally_read(Tally *tally, Strings paths, const ScoreSettings *settings, Error *error);

// The same, from a table that is open. `is_shared` may be NULL.
bool tally_run(Tally *tally, Table *table, const ScoreSettings *settings, const bool *is_shared,
               Error *error);
void tally_free(Tally *tally);

// The weight of a group's rows that have these classes, given as places in `order`.
double tally_cell(const Tally *tally, size_t group, size_t truth, size_t predicted);
double tally_actual(const Tally *tally, size_t group, size_t truth);
double tally_predicted(const Tally *tally, size_t group, size_t predicted);

static inline size_t tally_class_count(const Tally *tally)
{
    return tally->seen.labels.count;
}

static inline Text tally_class_name(const Tally *tally, size_t place)
{
    return names_text(&tally->seen.labels, tally->order[place]);
}

static inline Text tally_group_name(const Tally *tally, size_t group)
{
    return names_text(&tally->seen.groups, group);
}
