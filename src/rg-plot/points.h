// A table's rows as points, kept until their extent is known. A picture opens the table, adds the
// variables that it will draw, and then reads them all in one pass.
#pragma once

#include "base/spool.h"
#include "score/observations.h"

// A point is an array with a number for each variable, in the order of their adding: NaN where
// missing, and a level's code for a label.
#define NO_VARIABLE SIZE_MAX

static inline double point_value(const double *point, size_t variable)
{
    return variable == NO_VARIABLE ? NAN : point[variable];
}

// May look only at variables that were added before its own.
typedef double Formula(const void *context, const double *point);

typedef enum {
    FROM_NUMBERS,
    FROM_LABELS,
    FROM_FORMULA,
    FROM_LINE,
    FROM_GROUP,
    FROM_WEIGHT,
    FROM_OUTCOME,
    FROM_TRUE_CLASS,
    FROM_PREDICTED_CLASS,
} Origin;

typedef struct {
    Origin origin;
    Operand operand;
    Conversion conversion; // of a column's numbers
    Formula *formula;
    const void *context; // the formula's
    char *label;         // a column's whole header, so that its unit shows
    Extent extent;
    Names levels;
    bool logarithmic;   // so that only positive values can be drawn
    size_t nonpositive; // how many values are not
    double least_positive;
} Variable;

// It points into itself, so it may not be moved once it is open.
typedef struct {
    Table table;
    ScoreSettings settings;
    Predictions predictions;
    Seen seen;

    Variable *variables;
    size_t width;
    size_t truth, predicted, low, high; // any of these may be NO_VARIABLE
    size_t true_class, predicted_class;
    size_t weight; // a row's count, trials and weight multiplied
    size_t group;
    size_t required; // a row that lacks this is no point, and stretches no axis

    char *target;
    bool probabilities; // the truth is 0, 1 or a share, and the prediction its probability
    bool lacks_truth;
    size_t most_groups, most_levels;

    Spool spool;
    size_t count;
    double rows; // that the points stand for, by their counts
} Points;

// Free the points even if this fails.
bool points_open(Points *points, Strings paths, const ScoreSettings *settings, Error *error);
bool points_open_text(Points *points, const char *name, Text text, const ScoreSettings *settings,
                      Error *error);
void points_free(Points *points);

// Adds truth, predicted, low, high and weight. This comes before any other variable.
// Many classes have no such numbers, and are refused.
bool points_add_predictions(Points *points, Error *error);

// The same, but the truth may be absent, and there may be many classes.
bool points_add_any_predictions(Points *points, Error *error);
void points_add_classes(Points *points); // true_class and predicted_class
bool points_have_predictions(const Points *points);

// For a picture that needs no predictions: the weight is then the count alone.
bool points_add_counts(Points *points, Error *error);
bool points_add_groups(Points *points, const char *by, size_t most, Error *error);

// More levels than this could not be told apart by colour, nor named along an axis.
enum { MOST_LEVELS = 60 };

typedef enum { AS_NUMBERS, AS_LABELS, AS_EITHER } Reading;

bool points_add_term(Points *points, Term *term, Reading reading, size_t *variable, Error *error);
bool points_add_typed(Points *points, const char *text, Reading reading, size_t *variable,
                      Error *error);
bool points_add_column(Points *points, size_t column, Reading reading, size_t *variable,
                       Error *error);
size_t points_add_formula(Points *points, Formula *formula, const void *context);
size_t points_add_lines(Points *points); // where each row starts in its file

// For two columns on one scale: the first is drawn in the other's unit, if it can be converted.
void points_share_unit(Points *points, size_t variable, size_t other);

// Refuses a table in which `needed` never has a value.
bool points_read(Points *points, size_t needed, Error *error);

typedef void PointVisitor(void *context, const double *point);
bool points_visit(const Points *points, PointVisitor *visit, void *context, Error *error);

static inline Extent points_extent(const Points *points, size_t variable)
{
    return variable == NO_VARIABLE ? EMPTY_EXTENT : points->variables[variable].extent;
}

// For a choice that is made once the points have been read. Values at or below 0 then stay among
// them, but not in the extent.
void points_make_logarithmic(Points *points, size_t variable);

// A value on its variable's own scale; not finite if it cannot be drawn.
static inline double points_scaled(const Points *points, size_t variable, double value)
{
    return points->variables[variable].logarithmic ? log(value) : value;
}

static inline bool points_can_draw(const Points *points, size_t variable, double value)
{
    return points->variables[variable].logarithmic ? value > 0 : !isnan(value);
}

// A row whose weight is missing has none.
static inline double point_weight(const Points *points, const double *point)
{
    if (points->weight == NO_VARIABLE)
        return 1;
    return isnan(point[points->weight]) ? 0 : point[points->weight];
}

// The names that a variable's codes stand for; NULL if it is a number.
const Names *points_levels(const Points *points, size_t variable);

// Which of so many equal parts of the extent holds the value.
static inline size_t place_in(Extent extent, double value, size_t places)
{
    double share = (value - extent.least) / (extent.most - extent.least);
    if (share >= 1)
        return places - 1;
    return share > 0 ? (size_t)(share * (double)places) : 0;
}

// The same along a variable's own axis.
static inline size_t points_place(const Points *points, size_t variable, double value,
                                  size_t places)
{
    Extent extent = points_extent(points, variable);
    return place_in((Extent){points_scaled(points, variable, extent.least),
                             points_scaled(points, variable, extent.most)},
                    points_scaled(points, variable, value), places);
}
