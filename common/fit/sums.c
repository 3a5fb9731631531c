#include "fit/sums.h"

#include "base/memory.h"
#include "fit/cholesky.h"
#include "fit/shifted.h"

void sums_grow(Sums *sums, size_t dense, size_t columns, size_t classes)
{
    triangle_grow(&sums->gram, columns);
    while (sums->dense < dense)
        APPEND(sums->ranges, sums->dense, EMPTY_EXTENT);
    while (sums->class_count < classes)
        APPEND(sums->classes, sums->class_count, (ClassSums){0});
}

void sums_begin(Sums *part, const Shape *shape, const Rows *rows, Buffer *scratch)
{
    triangle_clear(&part->gram, shape->dense);
    sums_grow(part, shape->dense, shape->dense, 0);
    if (!gram_from_shifted(&part->gram, shape, rows, scratch))
        gram_add_dense(&part->gram, shape, rows, rows->weight, true, scratch);
    for (size_t column = 0; column < shape->dense; column++) {
        part->ranges[column] = EMPTY_EXTENT;
        kernels->extent_above(rows_column(rows, column), rows->count, -INFINITY,
                              &part->ranges[column]);
    }
    part->rows = rows->count;
    part->frequency = wide(shape->counted ? 0 : (double)rows->count);
    part->log_precision = wide(0);
    for (size_t row = 0; shape->counted && row < rows->count; row++)
        wide_accumulate(&part->frequency, wide(rows->frequency[row]));
    for (size_t row = 0; shape->weighted && shape->linear && row < rows->count; row++)
        wide_accumulate(&part->log_precision,
                        wide(rows->frequency[row] * log(rows->weight[row] / rows->frequency[row])));
}

static void add_classes(Sums *total, const Shape *shape, const Rows *rows)
{
    bool plain = rows->weight == rows_column(rows, BIAS_COLUMN);
    for (size_t row = 0; row < rows->count; row++) {
        size_t code = (size_t)(int)rows->target[row];
        if (code >= total->class_count)
            sums_grow(total, shape->dense, shape->columns, code + 1);
        ClassSums *sums = &total->classes[code];
        if (plain) {
            sums->weight.hi++;
            sums->frequency.hi++;
        } else {
            wide_accumulate(&sums->weight, wide(rows->weight[row]));
            wide_accumulate(&sums->frequency, wide(rows->frequency[row]));
        }
    }
}

void sums_finish(Sums *total, const Sums *part, const Shape *shape, const Rows *rows,
                 Buffer *scratch)
{
    sums_add(total, part);
    gram_add_levels(&total->gram, shape, rows, rows->weight, true, scratch);
    if (!shape->linear)
        add_classes(total, shape, rows);
}

void sums_add(Sums *total, const Sums *part)
{
    if (!part->rows)
        return;
    sums_grow(total, part->dense, part->gram.size, part->class_count);
    triangle_add(&total->gram, &part->gram);
    for (size_t column = 0; column < part->dense; column++)
        extent_unite(&total->ranges[column], part->ranges[column]);
    for (size_t code = 0; code < part->class_count; code++) {
        wide_accumulate(&total->classes[code].weight, part->classes[code].weight);
        wide_accumulate(&total->classes[code].frequency, part->classes[code].frequency);
    }
    total->rows += part->rows;
    wide_accumulate(&total->frequency, part->frequency);
    wide_accumulate(&total->log_precision, part->log_precision);
}

void sums_free(Sums *sums)
{
    triangle_free(&sums->gram);
    free(sums->ranges);
    free(sums->classes);
    *sums = (Sums){0};
}

static Wide wide_mean(const Sums *sums, size_t column)
{
    return wide_divide(*triangle_at(&sums->gram, column, BIAS_COLUMN),
                       *triangle_at(&sums->gram, BIAS_COLUMN, BIAS_COLUMN));
}

double sums_mean(const Sums *sums, size_t column)
{
    return wide_mean(sums, column).hi;
}

Wide sums_centred(const Sums *sums, size_t i, size_t j)
{
    return wide_subtract(
        *triangle_at(&sums->gram, i, j),
        wide_multiply(wide_mean(sums, i), *triangle_at(&sums->gram, j, BIAS_COLUMN)));
}

double sums_deviation(const Sums *sums, size_t column)
{
    double squares = sums_centred(sums, column, column).hi;
    double rounding =
        4 * RANK_TOLERANCE * RANK_TOLERANCE * triangle_at(&sums->gram, column, column)->hi;
    return squares > rounding ? sqrt(squares / sums_weight(sums)) : 0;
}
