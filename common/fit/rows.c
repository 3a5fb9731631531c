#include "fit/rows.h"

#include "base/memory.h"
#include "base/spool.h"

typedef struct {
    _Alignas(64) size_t count;
    size_t first;
} Header;

static size_t double_arrays(const Shape *shape)
{
    return shape->dense + !shape->linear + (shape->weighted || shape->counted) + shape->counted +
           shape->offset;
}

static size_t code_arrays(const Shape *shape)
{
    return shape->categories + shape->grouped;
}

static size_t size_for(const Shape *shape, size_t stride)
{
    return sizeof(Header) +
           stride * (double_arrays(shape) * sizeof(double) + code_arrays(shape) * sizeof(int32_t));
}

Rows rows_at(const Shape *shape, void *bytes)
{
    Header *header = bytes;
    size_t stride = round_up(header->count, ROW_GROUP), next = shape->dense - shape->linear;
    Rows rows = {.count = header->count,
                 .stride = stride,
                 .first = header->first,
                 .dense = (double *)(header + 1),
                 .bytes = {bytes, size_for(shape, stride)}};
    rows.target = rows_column(&rows, next++);
    rows.weight = rows_column(&rows, shape->weighted || shape->counted ? next++ : BIAS_COLUMN);
    rows.frequency = rows_column(&rows, shape->counted ? next++ : BIAS_COLUMN);
    rows.offset = shape->offset ? rows_column(&rows, next++) : NULL;
    rows.codes = (int32_t *)rows_column(&rows, next);
    rows.group = shape->grouped ? rows_codes(&rows, shape->categories) : NULL;
    return rows;
}

Rows rows_make(const Shape *shape, size_t count, Buffer *memory)
{
    Header *header = scratch_aligned(memory, size_for(shape, round_up(count, ROW_GROUP)));
    memset(header, 0, sizeof *header);
    header->count = count;
    Rows rows = rows_at(shape, header);
    rows_clear_padding(shape, &rows);
    return rows;
}

void rows_clear_padding(const Shape *shape, const Rows *rows)
{
    for (size_t row = rows->count; row < rows->stride; row++) {
        for (size_t i = 0; i < double_arrays(shape); i++)
            rows_column(rows, i)[row] = 0;
        for (size_t i = 0; i < code_arrays(shape); i++)
            rows_codes(rows, i)[row] = 0;
    }
}

void rows_place(Rows *rows, size_t first)
{
    ((Header *)rows->dense - 1)->first = rows->first = first;
}

Rows rows_select(const Shape *shape, const Rows *rows, const uint32_t *listed, size_t count,
                 Buffer *memory)
{
    Rows chosen = rows_make(shape, count, memory);
    for (size_t i = 0; i < double_arrays(shape); i++) {
        const double *from = rows_column(rows, i);
        double *to = rows_column(&chosen, i);
        for (size_t row = 0; row < count; row++)
            to[row] = from[listed[row]];
    }
    for (size_t i = 0; i < code_arrays(shape); i++)
        for (size_t row = 0; row < count; row++)
            rows_codes(&chosen, i)[row] = rows_codes(rows, i)[listed[row]];
    return chosen;
}

void rows_combine(const Shape *shape, const Rows *rows, const double *b, const double *offset,
                  bool exact, double *out)
{
    if (offset)
        memcpy(out, offset, rows->stride * sizeof *out);
    else
        memset(out, 0, rows->stride * sizeof *out);
    for (const Factor *factor = shape->factors; factor < shape->factors + shape->factor_count;
         factor++) {
        const int32_t *codes = rows_codes(rows, factor->category);
        const double *values = rows_column(rows, factor->partner);
        for (size_t row = 0; row < rows->count; row++)
            out[row] += codes[row] < 0 ? NAN : b[factor->column[codes[row]]] * values[row];
    }
    Matrix x = rows_matrix(rows, shape_numbers(shape));
    kernels->combine(&x, b, exact, out);
}

void rows_project(const Shape *shape, const Rows *rows, const double *r, bool exact, Wide *out)
{
    Matrix x = rows_matrix(rows, shape_numbers(shape));
    kernels->project(&x, r, exact, out);
    for (const Factor *factor = shape->factors; factor < shape->factors + shape->factor_count;
         factor++) {
        const int32_t *codes = rows_codes(rows, factor->category);
        const double *values = rows_column(rows, factor->partner);
        for (size_t row = 0; exact && row < rows->count; row++)
            wide_accumulate(&out[factor->column[codes[row]]], wide_product(r[row], values[row]));
        for (size_t row = 0; !exact && row < rows->count; row++)
            out[factor->column[codes[row]]].hi += r[row] * values[row];
    }
}
