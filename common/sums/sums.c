#include "sums/sums.h"

#include "base/memory.h"
#include "sums/cholesky.h"
#include "sums/shifted.h"

static void grow(Sums *sums, size_t dense, size_t columns)
{
    triangle_grow(&sums->gram, columns);
    while (sums->dense < dense)
        APPEND(sums->ranges, sums->dense, EMPTY_EXTENT);
}

// Many levels would leave a triangle nearly empty, unless many factors cross.
static bool suits_levels_apart(const RowLayout *layout)
{
    enum { MANY_LEVELS = 1000, FEW_FACTORS = 2 };
    return layout->absorbs ||
           (layout->factor_count <= FEW_FACTORS && layout->columns - layout->dense > MANY_LEVELS);
}

static bool has_levels_apart(const Sums *sums)
{
    return sums->levels.cells != NULL;
}

// Moves any that the triangle has.
static void keep_levels_apart(Sums *sums, size_t dense, size_t columns)
{
    grow(sums, dense, dense);
    level_sums_grow(&sums->levels, dense, larger(columns, sums->gram.size));
    if (sums->gram.size == dense)
        return;
    Triangle whole = sums->gram;
    sums->gram = (Triangle){0};
    triangle_grow(&sums->gram, dense);
    for (size_t i = 0; i < whole.size; i++)
        for (size_t j = 0; j <= i; j++)
            if (triangle_at(&whole, i, j)->hi != 0)
                sums_add_product(sums, i, j, *triangle_at(&whole, i, j));
    triangle_free(&whole);
}

static ClassSums *class_coded(Sums *sums, size_t code)
{
    while (sums->class_count <= code)
        APPEND(sums->classes, sums->class_count, (ClassSums){0});
    return &sums->classes[code];
}

static RowTotals totals_of(const RowLayout *layout, const Rows *rows)
{
    RowTotals totals = {.rows = rows->count};
    if (layout->counted) {
        for (size_t row = 0; row < rows->count; row++)
            dd_accumulate(&totals.frequency, dd(rows->frequency[row]));
    } else {
        totals.frequency = dd((double)rows->count);
    }
    layout->family->add_constants(&totals.constants, layout, rows);
    return totals;
}

static void grow_columns(Sums *sums, size_t count)
{
    if (count <= sums->column_count)
        return;
    RESIZE(sums->columns, count);
    memset(sums->columns + sums->column_count, 0,
           (count - sums->column_count) * sizeof *sums->columns);
    sums->column_count = count;
}

// About its first value, so that doubles are enough, and a constant column is exactly that.
static ColumnSums sum_column(const double *values, const Rows *rows, DoubleDouble weight)
{
    double totals[ROW_GROUP] = {0}, squares[ROW_GROUP] = {0}, shift = values[0];
    for (size_t first = 0; first < rows->stride; first += ROW_GROUP) {
        for (size_t k = 0; k < ROW_GROUP; k++) {
            double distance = values[first + k] - shift,
                   weighted = rows->weight[first + k] * distance;
            totals[k] += weighted;
            squares[k] += weighted * distance;
        }
    }
    for (size_t k = 1; k < ROW_GROUP; k++) {
        totals[0] += totals[k];
        squares[0] += squares[k];
    }
    DoubleDouble total = dd_add(dd(totals[0]), dd_multiply(dd(shift), weight));
    return (ColumnSums){
        total, dd_add(dd(squares[0]), dd_multiply(dd(shift), dd_add(total, dd(totals[0]))))};
}

static void sum_dense_columns(Sums *part, const RowLayout *layout, const Rows *rows)
{
    DoubleDouble weight = dd(0);
    for (size_t row = 0; row < rows->count; row++)
        dd_accumulate(&weight, dd(rows->weight[row]));
    grow_columns(part, layout->dense);
    for (size_t j = 0; rows->count && j < layout->dense; j++)
        part->columns[j] = sum_column(rows_column(rows, j), rows, weight);
}

static void add_level_columns(Sums *total, const RowLayout *layout, const Rows *rows)
{
    grow_columns(total, layout->columns);
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->factor_count;
         factor++) {
        for (size_t row = 0; row < rows->count; row++) {
            ColumnSums *own =
                &total->columns[factor->column[rows_codes(rows, factor->category)[row]]];
            double value = rows_column(rows, factor->partner)[row];
            DoubleDouble weighted = dd_product(rows->weight[row], value);
            dd_accumulate(&own->total, weighted);
            dd_accumulate(&own->square, dd_multiply(weighted, dd(value)));
        }
    }
}

void sums_begin_without_products(Sums *part, const RowLayout *layout, const Rows *rows)
{
    triangle_clear(&part->gram, 0);
    grow(part, layout->dense, 0);
    for (size_t column = 0; column < layout->dense; column++) {
        part->ranges[column] = EMPTY_EXTENT;
        kernels->extent_above(rows_column(rows, column), rows->count, -INFINITY,
                              &part->ranges[column]);
    }
    part->totals = totals_of(layout, rows);
}

void sums_begin(Sums *part, const RowLayout *layout, const Rows *rows, Buffer *scratch)
{
    sums_begin_without_products(part, layout, rows);
    if (layout->is_wide) {
        sum_dense_columns(part, layout, rows);
        return;
    }
    ShiftedRows shifted = {scratch};
    if (shifted_rows_may_do(layout, rows->count))
        shifted_rows_add(&shifted, layout, rows);
    if (!shifted_rows_sum(&shifted, layout, &part->gram))
        gram_add_dense(&part->gram, layout, rows, rows->weight, true, scratch);
}

// Failures have the code 0, and successes 1.
static void add_trials(Sums *total, const Rows *rows)
{
    for (size_t row = 0; row < rows->count; row++) {
        double observations = rows->frequency[row] * rows->trials[row];
        const double shares[] = {1 - rows->target[row], rows->target[row]};
        for (size_t code = 0; code < COUNT_OF(shares); code++)
            sums_add_class(
                total, code,
                (ClassSums){dd(shares[code] * rows->weight[row]), dd(shares[code] * observations)});
    }
}

// Counting in whole numbers first is several times as fast.
static void count_classes(Sums *total, const Rows *rows)
{
    Extent codes = EMPTY_EXTENT;
    kernels->extent_above(rows->target, rows->count, -INFINITY, &codes);
    size_t class_count = rows->count ? (size_t)codes.most + 1 : 0;
    uint32_t *counts = NEW(uint32_t, class_count);
    for (size_t row = 0; row < rows->count; row++)
        counts[(int)rows->target[row]]++;
    for (size_t code = 0; code < class_count; code++)
        sums_add_class(total, code, (ClassSums){dd(counts[code]), dd(counts[code])});
    free(counts);
}

static void add_classes(Sums *total, const Rows *rows)
{
    if (rows->weight == rows_column(rows, BIAS_COLUMN)) {
        count_classes(total, rows);
        return;
    }
    for (size_t row = 0; row < rows->count; row++)
        sums_add_class(total, (size_t)(int)rows->target[row],
                       (ClassSums){dd(rows->weight[row]), dd(rows->frequency[row])});
}

void sums_finish(Sums *total, const Sums *part, const RowLayout *layout, const Rows *rows,
                 Buffer *scratch)
{
    sums_add(total, part);
    if (layout->is_wide) {
        add_level_columns(total, layout, rows);
    } else if (suits_levels_apart(layout)) {
        keep_levels_apart(total, layout->dense, layout->columns);
        level_sums_add_rows(&total->levels, layout, rows, rows->weight, true, scratch);
    } else {
        gram_add_levels(&total->gram, layout, rows, rows->weight, true, scratch);
    }
    if (layout->has_trials)
        add_trials(total, rows);
    else if (layout_has_labels(layout))
        add_classes(total, rows);
}

void sums_add(Sums *total, const Sums *part)
{
    if (!part->totals.rows)
        return;
    grow(total, part->dense, part->gram.size);
    triangle_add(&total->gram, &part->gram);
    grow_columns(total, part->column_count);
    if (part->columns)
        kernels->dd_add_all(&part->columns->total, &total->columns->total, 2 * part->column_count);
    if (has_levels_apart(part) || has_levels_apart(total))
        keep_levels_apart(total, part->dense, part->levels.columns);
    if (has_levels_apart(part))
        level_sums_add(&total->levels, &part->levels);
    for (size_t column = 0; column < part->dense; column++)
        sums_add_range(total, column, part->ranges[column]);
    for (size_t code = 0; code < part->class_count; code++)
        sums_add_class(total, code, part->classes[code]);
    sums_add_totals(total, part->totals);
}

void sums_free(Sums *sums)
{
    triangle_free(&sums->gram);
    level_sums_free(&sums->levels);
    free(sums->columns);
    free(sums->ranges);
    free(sums->classes);
    *sums = (Sums){0};
}

void sums_make_room(Sums *sums, const RowLayout *layout)
{
    if (layout->is_wide) {
        grow(sums, layout->dense, 0);
        grow_columns(sums, layout->columns);
        return;
    }
    if (suits_levels_apart(layout))
        keep_levels_apart(sums, layout->dense, layout->columns);
    else
        grow(sums, layout->dense, layout->columns);
}

void sums_add_totals(Sums *sums, RowTotals totals)
{
    RowTotals *own = &sums->totals;
    own->rows += totals.rows;
    dd_accumulate(&own->frequency, totals.frequency);
    dd_accumulate(&own->constants.log_factor, totals.constants.log_factor);
    dd_accumulate(&own->constants.saturated_loss, totals.constants.saturated_loss);
    dd_accumulate(&own->constants.events, totals.constants.events);
    dd_accumulate(&own->constants.squared_events, totals.constants.squared_events);
    dd_accumulate(&own->constants.exposure, totals.constants.exposure);
}

void sums_add_class(Sums *sums, size_t code, ClassSums class)
{
    ClassSums *own = class_coded(sums, code);
    dd_accumulate(&own->weight, class.weight);
    dd_accumulate(&own->observations, class.observations);
}

void sums_add_range(Sums *sums, size_t column, Extent range)
{
    extent_unite(&sums->ranges[column], range);
}

void sums_add_product(Sums *sums, size_t i, size_t j, DoubleDouble product)
{
    if (larger(i, j) < sums->gram.size)
        dd_accumulate(triangle_at(&sums->gram, i, j), product);
    else
        level_sums_add_product(&sums->levels, i, j, product);
}

void sums_add_dense_products(Sums *sums, Triangle *products)
{
    if (!sums->gram.cells) {
        sums->gram = *products;
        *products = (Triangle){0};
    }
    triangle_grow(&sums->gram, products->size);
    triangle_add(&sums->gram, products);
    triangle_free(products);
}

void sums_take_products(Sums *sums, const RowLayout *layout, Triangle *gram, LevelSums *levels)
{
    sums->gram = *gram;
    sums->levels = *levels;
    *gram = (Triangle){0};
    *levels = (LevelSums){0};
    grow(sums, layout->dense, layout->dense);
}

RowTotals sums_totals(const Sums *sums)
{
    return sums->totals;
}

size_t sums_rows(const Sums *sums)
{
    return sums->totals.rows;
}

double sums_frequency(const Sums *sums)
{
    return sums->totals.frequency.hi;
}

double sums_weight(const Sums *sums)
{
    return sums_product(sums, BIAS_COLUMN, BIAS_COLUMN).hi;
}

ClassSums sums_class(const Sums *sums, size_t code)
{
    return code < sums->class_count ? sums->classes[code] : (ClassSums){0};
}

Extent sums_range(const Sums *sums, size_t dense_column)
{
    return dense_column < sums->dense ? sums->ranges[dense_column] : EMPTY_EXTENT;
}

DoubleDouble sums_product(const Sums *sums, size_t i, size_t j)
{
    if (larger(i, j) < sums->gram.size)
        return *triangle_at(&sums->gram, i, j);
    if (larger(i, j) < sums->column_count) {
        const ColumnSums *own = &sums->columns[larger(i, j)];
        return i == j ? own->square : smaller(i, j) == BIAS_COLUMN ? own->total : dd(NAN);
    }
    return level_sums_product(&sums->levels, i, j);
}

static DoubleDouble exact_mean(const Sums *sums, size_t column)
{
    return dd_divide(sums_product(sums, column, BIAS_COLUMN),
                     sums_product(sums, BIAS_COLUMN, BIAS_COLUMN));
}

DoubleDouble sums_centred(const Sums *sums, size_t i, size_t j)
{
    DoubleDouble from_means = dd_multiply(exact_mean(sums, i), sums_product(sums, j, BIAS_COLUMN));
    return dd_subtract(sums_product(sums, i, j), from_means);
}

double sums_mean(const Sums *sums, size_t column)
{
    return exact_mean(sums, column).hi;
}

double sums_deviation(const Sums *sums, size_t column)
{
    // The test of rank in cholesky.h, for a column on the bias alone: there its scale is 2 |x|.
    double rounding = 4 * RANK_TOLERANCE * RANK_TOLERANCE * sums_product(sums, column, column).hi;
    double squares = sums_centred(sums, column, column).hi;
    return squares > rounding ? sqrt(squares / sums_weight(sums)) : 0;
}

double sums_root_mean_square(const Sums *sums, size_t column)
{
    return sqrt(sums_product(sums, column, column).hi / sums_weight(sums));
}

double sums_unit_weight(const Sums *sums)
{
    if (!sums->class_count)
        return sums_weight(sums) / sums_frequency(sums);
    DoubleDouble weight = dd(0), observations = dd(0);
    for (size_t code = 0; code < sums->class_count; code++) {
        dd_accumulate(&weight, sums->classes[code].weight);
        dd_accumulate(&observations, sums->classes[code].observations);
    }
    return weight.hi / observations.hi;
}

double sums_residual_squares(const Sums *sums, const RowLayout *layout, DoubleDouble *b,
                             DoubleDouble *product)
{
    size_t target = layout->dense - 1;
    b[target] = dd(-1);
    triangle_multiply(&sums->gram, b, product);
    size_t columns = larger(sums->gram.size, sums->levels.columns);
    memset(product + sums->gram.size, 0, (columns - sums->gram.size) * sizeof *product);
    level_sums_multiply(&sums->levels, b, product);
    double squares = kernels->dd_dot(b, product, columns).hi;
    b[target] = dd(0);
    return squares < 0 ? 0 : squares;
}

const Triangle *sums_gram(const Sums *sums)
{
    return &sums->gram;
}

const LevelSums *sums_levels(const Sums *sums)
{
    return has_levels_apart(sums) ? &sums->levels : NULL;
}

void sums_make_whole(Sums *whole, const Sums *sums)
{
    if (whole != sums)
        sums_add(whole, sums);
    LevelSums *levels = &whole->levels;
    triangle_grow(&whole->gram, levels->columns);
    for (size_t i = levels->dense; i < levels->columns; i++) {
        for (size_t j = 0; j < levels->dense; j++)
            *triangle_at(&whole->gram, i, j) = level_sums_product(levels, i, j);
        *triangle_at(&whole->gram, i, i) = level_sums_product(levels, i, i);
    }
    for (size_t k = 0; k < levels->crossing_count; k++) {
        const Crossing *crossing = &levels->crossings[k];
        sums_add_product(whole, crossing->row, crossing->column, dd(crossing->share));
    }
    level_sums_free(levels);
}
