// The columns that rg-predict writes, in this order:
//
//     the table's own, but for those replaced | for scoring | predictions | influence | effects
#pragma once

#include "csv/write.h"
#include "diagnostics.h"
#include "effects.h"
#include "model/inputs.h"
#include "model/predictor.h"

// The truth as the model has it, the trials, the count, or a column of --let that the terms use.
typedef struct {
    char *header;
    Text unit;
    Operand operand;
} ScoringColumn;

typedef struct {
    const Predictor *predictor;
    ColumnRun *runs;
    size_t run_count;
    ScoringColumn *scoring;
    size_t scoring_count;

    const Diagnostics *diagnostics;
    const Effects *effects;
    Names added; // the headers of all but the table's own

    // For --fill.
    bool has_measured;
    Operand measured;
    RangeWatch measured_watch;

    // Where an earlier model has filled the table, a row that it predicted keeps all that it wrote.
    size_t earlier_prediction; // the table's column that tells those rows, or NOT_FOUND
    size_t *earlier_columns; // for each of the predictor's, the table's of that name, or NOT_FOUND
} Outputs;

// The table's column that has the name of one that the predictor writes; or NOT_FOUND.
size_t column_tagged(const Table *table, const Predictor *predictor, Tag tag);

// Set the predictor, the diagnostics and the effects first. Writes the header too. Free them even
// if this fails.
bool outputs_plan(Outputs *outputs, Inputs *inputs, Buffer *header, Error *error);
void outputs_free(Outputs *outputs);

// The columns after the predictor's: the influence and the effects.
static inline size_t outputs_count_answers(const Outputs *outputs)
{
    return outputs->diagnostics->count + outputs->effects->count;
}
