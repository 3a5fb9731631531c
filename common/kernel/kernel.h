// The hot loops. Their one source is compiled for each instruction set, and `kernels` points at
// the best set that the processor has. A kernel takes arrays and sizes, and allocates nothing.
//
// Arrays of doubles that stand for rows are padded to a multiple of ROW_GROUP, and kernels work
// on the padding too. A matrix is its columns, one after another, `stride` doubles apart.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/double_double.h"

enum {
    ROW_GROUP = 8,
    TEXT_MARGIN = 64, // readable bytes that text needs on each side
    GRAM_TILE = 256,  // rows summed between two carries into double-double
    TURNED_ROWS = 32,
    CELLS_TOUCHED_BEYOND = ROW_GROUP - 1, // by scatter_rows
};

typedef struct {
    size_t marks;      // separators and line-end bytes outside quotes
    size_t breaks;     // the line-end bytes among those
    size_t lines;      // all line ends, CRLF counting once
    size_t record_end; // just past the last line-end byte outside quotes, or 0
    bool quoted;       // some field is in quotes
    bool escaped;      // some quote is doubled
    bool padded;       // some field has a blank at an end, outside quotes
    bool delicate;     // some field might need quotes in comma-separated output
    bool doubtful;     // some quote is not where RFC 4180 puts it: nothing else here holds
    bool open_quote;   // the text ends inside quotes
} Scan;

// Each style reads more than the one before it, and takes longer. None reads a different value.
typedef enum {
    NUMBERS_FIXED,      // up to 16 bytes, with as many decimals as the first has
    NUMBERS_SHORT,      // up to 16 bytes
    NUMBERS_LONG,       // up to 24
    NUMBERS_SCIENTIFIC, // and then perhaps an exponent such as e+05
} NumberStyle;

enum { LONGEST_RUN = 256 };

// One column of fields: field i lies between text[before[i * stride]] and text[after[i * stride]].
typedef struct {
    const char *text;
    const int32_t *before, *after;
    size_t stride, count;
    char point;
    NumberStyle style;
} FieldRun;

// The room that writing a number needs; the text itself is at most 24 bytes.
enum { NUMBER_ROOM = 39 };

typedef struct {
    char string[NUMBER_ROOM];
    uint8_t length;
} NumberString;

typedef struct {
    double least, most;
} Extent;

#define EMPTY_EXTENT ((Extent){INFINITY, -INFINITY})

static inline bool extent_is_empty(Extent extent)
{
    return extent.least > extent.most;
}

// A NaN changes nothing.
static inline void extent_include(Extent *extent, double value)
{
    extent->least = value < extent->least ? value : extent->least;
    extent->most = value > extent->most ? value : extent->most;
}

static inline void extent_unite(Extent *extent, Extent other)
{
    *extent = (Extent){fmin(extent->least, other.least), fmax(extent->most, other.most)};
}

typedef struct {
    const double *values;
    size_t stride, columns, rows;
} Matrix;

// What a step did to the rows' margins, which are their log-odds in favour of their own class.
typedef struct {
    double least_gain, most_gain;
    double change;    // the largest, counted against the margin where that is past all doubt
    double overshoot; // above 1 where a row was thrown much further onto the wrong side
    size_t right;     // rows with a margin above 0
} StepEffect;

// Arrays for each class or equation lie `stride` apart. Where there is one equation fewer than
// there are classes, the first class has none.
typedef struct {
    size_t classes, equations, stride;
    const double *eta, *probability, *log_totals;
    const double *own_class, *weight;
} ClassRows;

enum { SPREAD_GROUP = 16 };

// One part of a combination of vectors, for each row r: the vector numbered which[r] (or `fixed`,
// without `which`) times values[r].
typedef struct {
    const double *values;
    const uint32_t *which;
    uint32_t fixed;
    size_t first; // every vector that it may pick is 0 before this place
} SpreadPart;

typedef struct {
    const uint32_t *column;
    const DoubleDouble *value;
    size_t count;
} SparseRow;

// A panel is several vectors side by side.
enum { PANEL_WIDTH = 4 };

typedef struct {
    double lane[PANEL_WIDTH];
} PanelEntry;

typedef struct {
    double hi[PANEL_WIDTH], lo[PANEL_WIDTH];
} ExactPanelEntry;

// clang-format off
#define KERNEL_LIST(KERNEL)                                                                        \
    /* Finds the field ends in text that starts a record. A separator of ' ' stands for runs of    \
       blanks, whose inner blanks may go unmarked. `marks` has room for size + 64; if it is NULL,  \
       only `record_end` and `doubtful` are found. */                                              \
    KERNEL(Scan, scan, (const char *text, size_t size, char separator, int32_t *marks))            \
    /* Converts the plain decimals, widening `extent`, and empty fields to NaN, setting `gaps`.    \
       The rest are left NaN and listed in `undecided`; returns how many. */                       \
    KERNEL(size_t, read_numbers, (const FieldRun *run, double *out, Extent *extent, bool *gaps,    \
                                  uint32_t *undecided))                                            \
    /* Writes the shortest digits of 0 and of nearly all sizes from 1e-28 to 2^52. The rest are    \
       listed in `undecided`; returns how many. `count` is a multiple of ROW_GROUP. */             \
    KERNEL(size_t, write_numbers, (const double *values, size_t count, NumberString *out,          \
                                   uint32_t *undecided))                                           \
    /* The first is false unless the second gives each value back. `scale` is a power of ten up    \
       to 1e9, and `count` a multiple of ROW_GROUP. */                                             \
    KERNEL(bool, to_multiples, (const double *values, size_t count, double scale,                  \
                                int32_t *multiples))                                               \
    KERNEL(void, from_multiples, (const int32_t *multiples, size_t count, double scale,            \
                                  double *values))                                                 \
    /* Widens `extent` by the values that lie above `floor`, and counts those equal to it. */      \
    KERNEL(size_t, extent_above, (const double *x, size_t count, double floor, Extent *extent))    \
    /* Adds X'WX to a packed lower triangle. `weight` may be NULL; else `scratch` holds            \
       2 * GRAM_TILE doubles a column. `norms` holds one a column. */                              \
    KERNEL(void, gram, (const Matrix *x, const double *weight, bool exact, DoubleDouble *triangle, \
                        double *norms, double *scratch))                                           \
    /* out[i * stride + j] += factor times the product of left's column i and right's column j. */ \
    KERNEL(void, products, (const Matrix *left, const Matrix *right, double factor, double *out,   \
                            size_t stride))                                                        \
    /* Adds scale[r] times row r of X to the cells at `cells + start[r]`. May touch ROW_GROUP - 1  \
       cells more, without changing them. `scratch` holds 2 * ROW_GROUP times the columns padded   \
       to a ROW_GROUP. */                                                                          \
    KERNEL(void, scatter_rows, (const Matrix *x, const uint32_t *start, const DoubleDouble *scale, \
                                bool exact, DoubleDouble *cells, double *scratch))                 \
    /* Faster, where levels are few: adds weight[r] times row r to the doubles at                  \
       `table + start[r]`, for each of `lists` lists laid `x->stride` apart. With `width` the      \
       padded columns, those are `width` high words and, if `exact`, as many low words. `scratch`  \
       holds TURNED_ROWS * width doubles. */                                                       \
    KERNEL(void, tabulate_rows, (const Matrix *x, const double *weight, const uint32_t *start,     \
                                 size_t lists, bool exact, double *table, double *scratch))        \
    /* out += X b. */                                                                              \
    KERNEL(void, combine, (const Matrix *x, const double *b, bool exact, double *out))             \
    /* out += X'r. */                                                                              \
    KERNEL(void, project, (const Matrix *x, const double *r, bool exact, DoubleDouble *out))       \
    /* Those two in plain doubles, for `count` vectors at once. The second meanwhile asks the      \
       cache for as many bytes as X has, from `upcoming`. */                                       \
    KERNEL(void, combine_several, (const Matrix *x, const double *const *b, size_t count,          \
                                   double *const *out))                                            \
    KERNEL(void, project_several, (const Matrix *x, const double *const *r, size_t count,          \
                                   DoubleDouble *const *out, const void *upcoming))                \
    KERNEL(DoubleDouble, dd_dot, (const DoubleDouble *a, const DoubleDouble *b, size_t count))     \
    /* y += a x. */                                                                                \
    KERNEL(void, dd_axpy, (DoubleDouble a, const DoubleDouble *x, DoubleDouble *y, size_t count))  \
    /* y += x. */                                                                                  \
    KERNEL(void, dd_add_all, (const DoubleDouble *x, DoubleDouble *y, size_t count))               \
    /* From the log-odds: w (y - p), w p (1 - p), and the summed cross-entropy. */                 \
    KERNEL(double, logistic, (const double *eta, const double *label, double positive,             \
                              const double *weight, size_t rows, double *residual,                 \
                              double *curvature))                                                  \
    /* From the logarithm of the mean m: w (y - m), w m, and half of the summed deviance. */       \
    KERNEL(double, poisson, (const double *eta, const double *y, const double *weight,             \
                             size_t rows, double *residual, double *curvature))                    \
    KERNEL(void, step_effect, (const double *eta, const double *change, const double *label,       \
                               double positive, size_t rows, StepEffect *effect))                  \
    /* sum += row . x */                                                                           \
    KERNEL(void, gather_exact, (const SparseRow *row, const PanelEntry *x, ExactPanelEntry *sum))  \
    /* sums += row' x, for one entry x. */                                                         \
    KERNEL(void, scatter_exact, (const SparseRow *row, const ExactPanelEntry *x,                   \
                                 ExactPanelEntry *sums))                                           \
    /* In plain doubles: out += factor row' row x. */                                              \
    KERNEL(void, add_outer_product, (const SparseRow *row, double factor, const PanelEntry *x,     \
                                     PanelEntry *out))                                             \
    /* Likewise out += A x, where A has the row as its row and its column `own`. */                \
    KERNEL(void, add_row_and_column, (const SparseRow *row, size_t own, const PanelEntry *x,       \
                                      PanelEntry *out))                                            \
    /* out[r] = the squared length of row r's combination. `width` is a multiple of                \
       SPREAD_GROUP. */                                                                            \
    KERNEL(void, spread, (const double *vectors, size_t width, const SpreadPart *parts,            \
                          size_t part_count, size_t rows, double *out))                            \
    /* Turns each row's linear predictors into probabilities, and gives the logarithm of what they \
       were divided by. */                                                                         \
    KERNEL(void, softmax, (double *x, size_t classes, size_t stride, double *log_totals))          \
    /* As `logistic`, for each equation. */                                                        \
    KERNEL(double, many_classes, (const ClassRows *rows, double *residual, double *curvature))     \
    KERNEL(void, triple_products, (const double *a, const double *b, const double *c, size_t rows, \
                                   double *out))
// clang-format on

#define KERNEL_POINTER(type, name, parameters)                                                     \
    type(*name) parameters; // NOLINT(bugprone-macro-parentheses)

typedef struct {
    const char *name;
    KERNEL_LIST(KERNEL_POINTER)
} Kernels;

extern const Kernels *kernels;
extern const Kernels kernels_portable, kernels_avx2, kernels_avx512;
