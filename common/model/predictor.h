// From a model and rows of numbers to the columns of predictions, for rg-predict and rg-cv.
#pragma once

#include "model/model.h"
#include "number/number.h"
#include "unit/units.h"

enum { INTERVAL_PREDICTION = 1, INTERVAL_MEAN };
enum { OUTSIDE_FLAG = 1, OUTSIDE_MISSING, OUTSIDE_FAIL };

typedef struct {
    double threshold, level; // NaN unless given
    bool odds, unlog;
    int interval, outside;
    bool fill; // adds a column that holds the prediction, for the tool to put measurements over
} PredictSettings;

#define DEFAULT_PREDICT_SETTINGS ((PredictSettings){.threshold = NAN, .level = NAN})

typedef struct {
    Tag tag;
    size_t code; // of a probability's class
    char *header;
    bool is_label; // its values are classes' codes
} OutputColumn;

// Once made it is only read, by any number of threads.
typedef struct {
    PredictSettings settings;
    const Design *design;
    Term *target;       // what is predicted: the model's target, or the Y of log(Y) or 1/Y
    Text unit;          // of the predictions, borrowed; or empty. At first it is the model's
    Conversion to_unit; // from the model's
    size_t *classes, class_count;
    OutputColumn *columns;
    size_t count;
    Names labels;    // the classes, as they are written
    size_t row_room; // for all the columns of one row
} Predictor;

// One thread's results. Zeroed, it is ready.
typedef struct {
    double *values;      // the predictor's columns, `stride` apart; NaN where missing
    NumberString *texts; // likewise, of those that are numbers
    const double *eta;   // the first equation's linear predictor
    size_t stride;
    size_t undetermined;           // rows that the model's aliases leave open
    size_t outside, first_outside; // rows with a term beyond its training range
    size_t outside_column;         // the first one's
    Buffer memory, scratch;
} Predicted;

// `classes` are the codes, in order, of all that any model to be used knows. A model may have
// fewer, even just one; those that it lacks have probability 0.
bool predictor_init(Predictor *predictor, const PredictSettings *settings, const Design *design,
                    const size_t *classes, size_t class_count, Error *error);
void predictor_free(Predictor *predictor);

// Each column's name and any unit, as cells.
void predictor_put_headers(Buffer *out, const Predictor *predictor);

// For an option that needs the covariance, which absorbed levels lack.
bool check_none_absorbed(const Model *model, const char *option, Error *error);

bool predictor_accepts(const Predictor *predictor, const Model *model, Error *error);

// Whether the interval is for a new observation, and so has its noise as well as the fit's error.
static inline bool interval_has_noise(const Predictor *predictor)
{
    return predictor->settings.interval == INTERVAL_PREDICTION &&
           layout_sums_target(&predictor->design->layout);
}

// Whether that noise is the model's error on rows that it has not seen.
static inline bool interval_is_held_out(const Predictor *predictor, const Model *model)
{
    return interval_has_noise(predictor) && !isnan(model->facts.held_out_rmse);
}

// x' inverse(X'WX) x for each row x: its leverage at a weight of 1. It is 0 where a penalised fit
// had too many columns to keep that inverse.
void find_leverages(const Model *model, const Rows *rows, double *leverage, Buffer *scratch);

// A level code below 0, or one that the model has no coefficient for, gives no prediction.
void predictor_run(const Predictor *predictor, const Model *model, const Rows *rows,
                   Predicted *out);
void predicted_free(Predicted *predicted);

static inline bool has_prediction(const Predicted *predicted, size_t row)
{
    return !isnan(predicted->values[row]);
}

static inline Text predicted_text(const Predictor *predictor, const Predicted *predicted,
                                  size_t column, size_t row)
{
    size_t at = column * predicted->stride + row;
    if (!predictor->columns[column].is_label)
        return (Text){predicted->texts[at].string, predicted->texts[at].length};
    if (isnan(predicted->values[at]))
        return (Text){predictor->labels.pool.bytes, 0}; // empty, but with slack behind it
    return names_text(&predictor->labels, (size_t)(int)predicted->values[at]);
}

// A value of a target that is a logarithm or a reciprocal, with that undone.
double unlogged(const Design *design, double value);

// The first value that lies outside its range, and that range. The caller frees it.
char *first_outside_told(const Model *model, const Rows *rows, const Predicted *predicted);

// The message for --outside fail.
void describe_outside(const Model *model, const Rows *rows, const Predicted *predicted,
                      Error *error);
