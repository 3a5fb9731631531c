// What has been gathered from a design, or from partial fits, to fit a model on.
#pragma once

#include "base/context.h"
#include "model/model.h"
#include "table/table.h"
#include "train/enrolment.h"
#include "train/group_sums.h"
#include "train/settings.h"

typedef struct {
    const Context *context;
    Method method;     // as asked for, so that what cannot be done is refused early
    bool is_shard;     // its rows are only a part of the fit's
    bool needs_rounds; // its rows are shards of an iterative fit
    Design design;
    bool no_bias;             // asked for by the settings, or by the shards
    bool dropped_definitions; // its inputs' --let differ, so the recipe has none
    Sums sums;
    Spool spool;            // the rows, a chunk for each block, if they are kept
    _Atomic bool rows_wait; // to be summed: see waiting_rows.h
    size_t rows;
    size_t dropped, zero_weight;
    uint64_t class_order; // a hash of which row has which class, which the sums do not tell
    Names window_groups;  // of a shard whose design has windows
    Names gappy;          // the columns that have missing values
    size_t *missing;      // and how many each has

    // For folds, if they are needed.
    Enrolment enrolment;
    Table *table;          // the design's text, for terms to learn from again; or NULL
    GroupSums *group_sums; // in place of both, for a linear fit that is made in one pass; or NULL
} Training;

void training_init(Training *training, const FitSettings *settings, const Context *context);
void training_free(Training *training);

static inline Dataset training_dataset(const Training *training)
{
    return (Dataset){.layout = &training->design.layout, .spool = &training->spool};
}

// Takes in the recipe of one more file or shard.
bool training_add_recipe(Training *training, const Recipe *recipe, Error *error);

void training_count_missing(Training *training, Text column, size_t count);
void training_add_facts(const Training *training, Facts *facts); // of the rows left out

// Notes the rows left out, and levels that look alike. If no row is left, that is an error.
bool training_review(const Training *training, Error *error);
