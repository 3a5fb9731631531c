// Products of vectors, plain or compensated (Ogita, Rump and Oishi, "Accurate sum and dot
// product", 2005).
#include "base/memory.h"
#include "kernel/variant/lanes.h"

enum { TOGETHER = 4 };

INLINE DoubleDoubleLanes add_product(DoubleDoubleLanes sum, Lanes a, Lanes b)
{
    DoubleDoubleLanes product = exact_product(a, b), next = exact_sum(sum.hi, product.hi);
    return (DoubleDoubleLanes){next.hi, sum.lo + (next.lo + product.lo)};
}

static void combine_exactly(const Matrix *x, const double *b, double *out)
{
    for (size_t row = 0; row < x->rows; row += ROW_GROUP) {
        DoubleDoubleLanes sums[PARTS];
        UNROLLED for (size_t part = 0; part < PARTS; part++) sums[part] =
            (DoubleDoubleLanes){load(out + row + part * LANES), all(0)};
        for (size_t j = 0; j < x->columns; j++) {
            const double *values = x->values + j * x->stride + row;
            UNROLLED for (size_t part = 0; part < PARTS; part++) sums[part] =
                add_product(sums[part], load(values + part * LANES), all(b[j]));
        }
        UNROLLED for (size_t part = 0; part < PARTS; part++)
            store(out + row + part * LANES, sums[part].hi + sums[part].lo);
    }
}

// Several columns at once save stores, and keep more reads from memory in flight.
INLINE void combine_columns(const Matrix *x, size_t first, size_t count, const double *b,
                            double *out)
{
    const double *columns = x->values + first * x->stride;
    const size_t stride = x->stride, rows = round_up(x->rows, ROW_GROUP);
    Lanes factors[TOGETHER];
    UNROLLED for (size_t k = 0; k < count; k++) factors[k] = all(b[first + k]);
    for (size_t row = 0; row < rows; row += LANES) {
        Lanes sum = load(out + row);
        UNROLLED for (size_t k = 0; k < count; k++) sum =
            fused(load(columns + k * stride + row), factors[k], sum);
        store(out + row, sum);
    }
}

void VARIANT(combine)(const Matrix *x, const double *b, bool exact, double *out)
{
    if (exact) {
        combine_exactly(x, b, out);
        return;
    }
    size_t j = 0;
    for (; j + TOGETHER <= x->columns; j += TOGETHER)
        combine_columns(x, j, TOGETHER, b, out);
    for (; j < x->columns; j++)
        combine_columns(x, j, 1, b, out);
}

static DoubleDouble exact_dot(const double *a, const double *b, size_t rows)
{
    DoubleDoubleLanes sums[PARTS] = {0};
    for (size_t group = 0; group < rows; group += ROW_GROUP) {
        UNROLLED for (size_t part = 0; part < PARTS; part++)
        {
            size_t row = group + part * LANES;
            sums[part] = add_product(sums[part], load(a + row), load(b + row));
        }
    }
    return dd_total(sums);
}

// Each sum is a chain of dependent steps, so several columns go side by side.
INLINE void project_columns(const Matrix *x, size_t first, size_t count, const double *r,
                            DoubleDouble *out)
{
    const double *columns = x->values + first * x->stride;
    const size_t stride = x->stride, rows = x->rows;
    Lanes sums[TOGETHER][PARTS] = {0};
    for (size_t group = 0; group < rows; group += ROW_GROUP) {
        UNROLLED for (size_t part = 0; part < PARTS; part++)
        {
            size_t row = group + part * LANES;
            UNROLLED for (size_t k = 0; k < count; k++) sums[k][part] =
                fused(load(columns + k * stride + row), load(r + row), sums[k][part]);
        }
    }
    UNROLLED for (size_t k = 0; k < count; k++)
        dd_accumulate(&out[first + k], dd(total_of_parts(sums[k])));
}

void VARIANT(project)(const Matrix *x, const double *r, bool exact, DoubleDouble *out)
{
    if (exact) {
        for (size_t j = 0; j < x->columns; j++)
            dd_accumulate(&out[j], exact_dot(x->values + j * x->stride, r, x->rows));
        return;
    }
    size_t j = 0;
    for (; j + TOGETHER <= x->columns; j += TOGETHER)
        project_columns(x, j, TOGETHER, r, out);
    for (; j < x->columns; j++)
        project_columns(x, j, 1, r, out);
}

INLINE DoubleDoubleLanes dd_lanes_multiply(DoubleDoubleLanes a, DoubleDoubleLanes b)
{
    DoubleDoubleLanes product = exact_product(a.hi, b.hi);
    return (DoubleDoubleLanes){product.hi, fused(a.hi, b.lo, fused(a.lo, b.hi, product.lo))};
}

// Where the lanes end and single numbers take over, which round in another way.
INLINE size_t in_whole_groups(size_t count)
{
    return count / ROW_GROUP * ROW_GROUP;
}

DoubleDouble VARIANT(dd_dot)(const DoubleDouble *a, const DoubleDouble *b, size_t count)
{
    // Only the high words form a chain, so the steps overlap.
    DoubleDoubleLanes sums[PARTS] = {0};
    size_t i = 0;
    while (i < in_whole_groups(count)) {
        UNROLLED for (size_t part = 0; part < PARTS; part++, i += LANES)
        {
            DoubleDoubleLanes product = dd_lanes_multiply(load_dd(a + i), load_dd(b + i));
            DoubleDoubleLanes next = exact_sum(sums[part].hi, product.hi);
            sums[part] = (DoubleDoubleLanes){next.hi, sums[part].lo + (next.lo + product.lo)};
        }
    }
    DoubleDouble result = i ? dd_total(sums) : dd(0);
    for (; i < count; i++)
        dd_accumulate(&result, dd_multiply(a[i], b[i]));
    return result;
}

void VARIANT(dd_axpy)(DoubleDouble a, const DoubleDouble *x, DoubleDouble *y, size_t count)
{
    const DoubleDoubleLanes factor = {all(a.hi), all(a.lo)};
    size_t i = 0;
    for (; i < in_whole_groups(count); i += LANES)
        store_dd(y + i, dd_lanes_add(load_dd(y + i), dd_lanes_multiply(factor, load_dd(x + i))));
    for (; i < count; i++)
        dd_accumulate(&y[i], dd_multiply(a, x[i]));
}

void VARIANT(dd_add_all)(const DoubleDouble *x, DoubleDouble *y, size_t count)
{
    size_t i = 0;
    for (; i < in_whole_groups(count); i += LANES)
        store_dd(y + i, dd_lanes_add(load_dd(y + i), load_dd(x + i)));
    for (; i < count; i++)
        dd_accumulate(&y[i], x[i]);
}

enum {
    SPREAD_VECTORS = SPREAD_GROUP / LANES,
    SPREAD_ROWS = 8 / SPREAD_VECTORS, // enough sums side by side to hide each one's wait
};

// For one SPREAD_GROUP of the vectors' places.
INLINE void spread_rows(const double *vectors, size_t width, const SpreadPart *parts,
                        size_t part_count, size_t first, size_t count, double *out)
{
    Lanes sums[SPREAD_ROWS][SPREAD_VECTORS] = {0};
    for (const SpreadPart *part = parts; part < parts + part_count; part++) {
        UNROLLED for (size_t i = 0; i < count; i++)
        {
            size_t row = first + i;
            const double *vector = vectors + (part->which ? part->which[row] : part->fixed) * width;
            UNROLLED for (size_t k = 0; k < SPREAD_VECTORS; k++) sums[i][k] =
                fused(load(vector + k * LANES), all(part->values[row]), sums[i][k]);
        }
    }
    UNROLLED for (size_t i = 0; i < count; i++)
    {
        Lanes squares[PARTS];
        UNROLLED for (size_t k = 0; k < PARTS; k++) squares[k] =
            sums[i][k] * sums[i][k] + sums[i][PARTS + k] * sums[i][PARTS + k];
        out[first + i] += total_of_parts(squares);
    }
}

void VARIANT(spread)(const double *vectors, size_t width, const SpreadPart *parts,
                     size_t part_count, size_t rows, double *out)
{
    memset(out, 0, rows * sizeof *out);
    for (size_t place = 0; place < width; place += SPREAD_GROUP) {
        size_t count = 0; // the parts are in order of `first`
        while (count < part_count && parts[count].first < place + SPREAD_GROUP)
            count++;
        size_t row = 0;
        for (; row + SPREAD_ROWS <= rows; row += SPREAD_ROWS)
            spread_rows(vectors + place, width, parts, count, row, SPREAD_ROWS, out);
        for (; row < rows; row++)
            spread_rows(vectors + place, width, parts, count, row, 1, out);
    }
}

size_t VARIANT(extent_above)(const double *x, size_t count, double floor, Extent *extent)
{
    Lanes least = all(INFINITY), most = all(-INFINITY);
    Mask equal = {0}, ahead = (int64_t)count - lane_numbers();
    for (size_t row = 0; row < count; row += LANES, ahead -= LANES) {
        Lanes values = (Lanes)((Mask)load(x + row) | (ahead < 1)); // all ones is a NaN
        equal -= values == all(floor);
        values = (Lanes)((Mask)values | (values <= all(floor)));
        least = lowest(values, least);
        most = greatest(values, most);
    }
    widen(extent, least, most);
    size_t equals = 0;
    UNROLLED for (int lane = 0; lane < LANES; lane++) equals += (size_t)equal[lane];
    return equals;
}
