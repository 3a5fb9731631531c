// From a model and rows of numbers to the columns of predictions, for rg-predict and rg-cv.
#pragma once

#include "cli/options.h"
#include "model/model.h"
#include "number/number.h"

enum { OUTSIDE_FLAG = 1, OUTSIDE_MISSING, OUTSIDE_FAIL };

typedef struct {
    double threshold; // NaN unless given
    bool odds, interval, unlog;
    int outside;
    bool fill; // the tool writes this column itself
} ScoreOptions;

#define DEFAULT_SCORE_OPTIONS ((ScoreOptions){.threshold = NAN})

extern const Option score_options[];

typedef enum {
    SCORE_PROBABILITY,
    SCORE_PREDICTION, // a number, or a class's code
    SCORE_LOGIT,
    SCORE_ODDS,
    SCORE_FILLED, // holds the prediction
    SCORE_LOW,
    SCORE_HIGH,
    SCORE_OUTSIDE,
} ScoreKind;

typedef struct {
    ScoreKind kind;
    size_t code; // of a probability's class
    char *header;
    bool is_label;
} ScoreColumn;

typedef struct {
    ScoreOptions options;
    const Layout *layout;
    Term *target; // what is predicted: the model's target, or what that is the log of
    ScoreColumn *columns;
    size_t count;
    Names labels;    // the classes, as they are written
    size_t row_room; // for all the columns of one row
} Scorer;

// One thread's results, `stride` apart: the scorer's columns, NaN where missing.
typedef struct {
    double *values;
    NumberString *texts; // of the columns that are numbers
    size_t stride;
    size_t outside, first_outside; // rows with a term beyond its training range
    size_t outside_column;         // the first one's
    Buffer memory, scratch;
} Scores;

// `classes` are the codes, in order, of all that any model to be used knows.
bool scorer_init(Scorer *scorer, const ScoreOptions *options, const Layout *layout,
                 const size_t *classes, size_t class_count, Error *error);
void scorer_free(Scorer *scorer);

bool scorer_accepts(const Scorer *scorer, const Model *model, Error *error);

// A level code below 0, or one that the model has no coefficient for, gives no prediction.
void scorer_run(const Scorer *scorer, const Model *model, const Rows *rows, Scores *scores);
void scores_free(Scores *scores);

static inline Text scorer_text(const Scorer *scorer, const Scores *scores, size_t column,
                               size_t row)
{
    size_t at = column * scores->stride + row;
    if (scorer->columns[column].is_label)
        return isnan(scores->values[at])
                   ? (Text){scorer->labels.pool.bytes, 0}
                   : names_text(&scorer->labels, (size_t)(int)scores->values[at]);
    return (Text){scores->texts[at].string, scores->texts[at].length};
}

// A value of the model's target, in the units that predictions are written in.
double scorer_unlog(const Scorer *scorer, double value);

// The message for --outside fail.
void scorer_describe_outside(const Scorer *scorer, const Model *model, const Rows *rows,
                             const Scores *scores, Error *error);
