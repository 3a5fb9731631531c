// What has been gathered from a design, or from partial fits, to fit a model on.
#pragma once

#include "model/model.h"
#include "table/table.h"
#include "train/settings.h"

typedef struct {
    Layout layout;
    Sums sums;
    Spool spool; // the rows, a chunk for each block, if they are kept
    size_t rows;
    size_t dropped, zero_weight;
    uint64_t class_order; // a hash of which row has which class, which the sums do not tell
    Names gappy;          // the columns that have missing values
    size_t *missing;      // and how many each has
} Training;

// Text to be kept beside each block's rows. By then the block's dropped rows are marked.
typedef struct {
    void (*write)(void *context, const Block *block, Buffer *out);
    void *context;
    Spool spool;
} Carrier;

typedef struct {
    bool keep_rows, skip_sums;
    Carrier *carrier; // or NULL
} Needs;

// Reads the header. Groups are only read if `grouped`.
bool training_open(Training *training, Table *table, const FitSettings *settings, Strings paths,
                   bool grouped, Error *error);
bool training_load(Training *training, Table *table, const Needs *needs, Error *error);
void training_free(Training *training);

void training_count_missing(Training *training, Text column, size_t count);
void training_add_facts(const Training *training, Document *facts); // of the rows left out

// Notes the rows left out; but if that was all of them, it is an error.
bool training_report_dropped(const Training *training, Error *error);
