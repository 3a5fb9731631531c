// A design as numbers. Its columns are the dense ones, then one for each level of each factor.
// The level columns are never written out: a row just holds its level's code.
#pragma once

#include "base/text.h"
#include "family/family.h"
#include "kernel/kernel.h"

enum { BIAS_COLUMN = 0, MOST_COEFFICIENTS = 5000, MOST_CLASSES = 100, MOST_CLUSTER_CODES = 3 };

// The columns that are a dense column where a category has one level, and 0 elsewhere.
// The categories' own factors come first, so a category's number is that of its factor too.
typedef struct {
    size_t category;
    size_t partner;   // the bias for the category itself; else the number whose slopes these are
    uint32_t *column; // for each level
    size_t levels;
    bool must_absorb; // the user has asked for it, whatever the size
    bool absorbed;    // see absorb/choose.h
} Factor;

// While a design is read, levels are added by the thread whose turn it is to merge. The others
// meanwhile may read any field but `columns`, `absorbs`, and a factor's last three.
struct RowLayout {
    const Family *family;
    size_t dense;   // the bias, the numbers and, for least squares, the target less the offset
    size_t columns; // those, and the levels
    size_t categories, factor_count;
    Factor *factors;
    bool weighted, counted, has_trials, has_offset, grouped;
    bool has_subsets;   // each of which is to have a fit of its own
    size_t clusterings; // 0; 1; or 3, for two ways and then their crossing
    bool
        is_wide; // it has too many columns for X'WX, so its sums have only their totals and squares
    bool absorbs; // some category is absorbed
};

// A chunk of rows, column by column, in one piece of memory that can be stored as it is:
//
//     count
//     doubles:  bias, numbers | target | weight | frequency | trials | offset
//     int32_t:  codes | group | subset | clusters
//
// Each array is `stride` long, and 0 past `count`. Those from `weight` on are there only if the
// layout needs them. Stored rows never change, so any number of threads may read them.
struct Rows {
    size_t count, stride;
    double *dense;
    double *target;    // a number; a class's code; or, with trials, the share of successes
    double *weight;    // precision times frequency times trials; or else the bias column
    double *frequency; // how many rows each stands for; or else the bias column
    double *trials;    // or else the bias column
    double *offset;    // or NULL
    int32_t *codes;    // category by category
    int32_t *group;    // or NULL
    int32_t *subset;   // or NULL
    int32_t *clusters; // clustering by clustering; or NULL
    Text bytes;
};

// The padding is set, and the rest left to the caller.
Rows rows_make(const RowLayout *layout, size_t count, Buffer *memory);
Rows rows_at(const RowLayout *layout, void *bytes);
void rows_clear_padding(const RowLayout *layout, const Rows *rows);
void rows_fill_bias(const Rows *rows);

// The bytes to store: for most tables under half of the rows' own, and without loss. That saves
// time too, since fresh memory is dear and a pass waits on reading it.
Text rows_pack(const RowLayout *layout, const Rows *rows, Buffer *memory);
Rows rows_unpack(const RowLayout *layout, void *bytes, Buffer *memory); // packed or not

// Rows can also be written as records, each in one piece, which is quicker to scatter. `out` says
// where each row's goes, or is NULL for a row that is not wanted.
size_t rows_record_size(const RowLayout *layout);
void rows_write_records(const RowLayout *layout, const Rows *rows, char *const *out);
Rows rows_of_records(const RowLayout *layout, const char *records, size_t count, Buffer *memory);

// Copies all of `part` into `whole`, from that row on.
void rows_copy_into(const RowLayout *layout, const Rows *part, const Rows *whole, size_t first);

// Copies the target, weights and offset of the rows from `first`, as far as `to` has room for them.
void rows_copy_roles(const Rows *from, size_t first, const Rows *to);

// A copy of so many rows from `first`, with the weights that they have now.
Rows rows_slice(const RowLayout *layout, const Rows *rows, size_t first, size_t count,
                Buffer *memory);

// A copy of the rows listed.
Rows rows_select(const RowLayout *layout, const Rows *rows, const uint32_t *listed, size_t count,
                 Buffer *memory);

static inline double *rows_column(const Rows *rows, size_t column)
{
    return rows->dense + column * rows->stride;
}

static inline int32_t *rows_codes(const Rows *rows, size_t category)
{
    return rows->codes + category * rows->stride;
}

static inline int32_t *rows_clusters(const Rows *rows, size_t clustering)
{
    return rows->clusters + clustering * rows->stride;
}

static inline Matrix rows_matrix(const Rows *rows, size_t columns)
{
    return (Matrix){rows->dense, rows->stride, columns, rows->count};
}

// Whether rows may differ in weight, and so have an array for it.
static inline bool layout_has_weights(const RowLayout *layout)
{
    return layout->weighted || layout->counted || layout->has_trials;
}

// Whether a row's target is the code of a class, and not a number or a share of its trials.
static inline bool layout_has_labels(const RowLayout *layout)
{
    return layout->family->has_classes && !layout->has_trials;
}

// Whether the target, less any offset, is the last dense column, so that a fit needs only the sums.
static inline bool layout_sums_target(const RowLayout *layout)
{
    return layout->family->is_least_squares;
}

// The dense columns that can have a coefficient: all but a target.
static inline size_t layout_numbers(const RowLayout *layout)
{
    return layout_sums_target(layout) ? layout->dense - 1 : layout->dense;
}

// The offset that a fit has yet to allow for; or NULL.
static inline const double *rows_fitted_offset(const RowLayout *layout, const Rows *rows)
{
    return layout_sums_target(layout) ? NULL : rows->offset;
}

static inline void rows_take_offset_off_target(const RowLayout *layout, const Rows *rows)
{
    if (layout_sums_target(layout) && layout->has_offset)
        for (size_t row = 0; row < rows->count; row++)
            rows->target[row] -= rows->offset[row];
}

// Whether weights are not precisions, but say how the rows were sampled.
static inline bool layout_has_sampling_weights(const RowLayout *layout)
{
    return layout->weighted && !layout->family->is_least_squares;
}

// The layout with only the factors of the categories that are marked, or of none if that is NULL.
// Columns keep their numbers. It can combine and sum the rows of the whole, but not store them.
// The caller frees its list of factors.
RowLayout layout_of_categories(const RowLayout *layout, const bool *included);

// out = offset + X b, where b has an entry for every column. `offset` may be NULL.
// A row with a level code below 0 gives NaN.
void rows_combine(const RowLayout *layout, const Rows *rows, const double *b, const double *offset,
                  bool exact, double *out);

// The same, but quicker where most of b is 0; the rows must have no missing number.
void rows_combine_nonzero(const RowLayout *layout, const Rows *rows, const double *b,
                          const double *offset, bool exact, double *out);

// out = |X| |b|: how large X b could have been, had none of its parts cancelled. Adds to `out`.
void rows_add_magnitudes(const RowLayout *layout, const Rows *rows, const double *b, double *out);

// out += X'r.
void rows_project(const RowLayout *layout, const Rows *rows, const double *r, bool exact,
                  DoubleDouble *out);

// rows_combine and rows_project, without the dense columns.
void rows_combine_levels(const RowLayout *layout, const Rows *rows, const double *b,
                         const double *offset, double *out);
void rows_project_levels(const RowLayout *layout, const Rows *rows, const double *r, bool exact,
                         DoubleDouble *out);
