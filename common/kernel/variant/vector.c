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
        DoubleDoubleLanes even = {load(out + row), all(0)}, odd = {load(out + row + LANES), all(0)};
        for (size_t j = 0; j < x->columns; j++) {
            even = add_product(even, load(x->values + j * x->stride + row), all(b[j]));
            odd = add_product(odd, load(x->values + j * x->stride + row + LANES), all(b[j]));
        }
        store(out + row, even.hi + even.lo);
        store(out + row + LANES, odd.hi + odd.lo);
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

void VARIANT(project)(const Matrix *x, const double *r, bool exact, DoubleDouble *out)
{
    for (size_t j = 0; j < x->columns; j++) {
        const double *column = x->values + j * x->stride;
        DoubleDoubleLanes sum = {all(0), all(0)};
        for (size_t row = 0; exact && row < x->rows; row += LANES)
            sum = add_product(sum, load(column + row), load(r + row));
        for (size_t row = 0; !exact && row < x->rows; row += ROW_GROUP) {
            sum.hi = fused(load(column + row), load(r + row), sum.hi);
            sum.lo = fused(load(column + row + LANES), load(r + row + LANES), sum.lo);
        }
        dd_accumulate(&out[j], exact ? dd_total(sum) : dd(total(sum.hi + sum.lo)));
    }
}

INLINE DoubleDoubleLanes dd_lanes_multiply(DoubleDoubleLanes a, DoubleDoubleLanes b)
{
    DoubleDoubleLanes product = exact_product(a.hi, b.hi);
    return (DoubleDoubleLanes){product.hi, fused(a.hi, b.lo, fused(a.lo, b.hi, product.lo))};
}

DoubleDouble VARIANT(dd_dot)(const DoubleDouble *a, const DoubleDouble *b, size_t count)
{
    // Only the high words form a chain, so the steps overlap.
    DoubleDoubleLanes sum = {all(0), all(0)};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        DoubleDoubleLanes product = dd_lanes_multiply(load_dd(a + i), load_dd(b + i));
        DoubleDoubleLanes next = exact_sum(sum.hi, product.hi);
        sum = (DoubleDoubleLanes){next.hi, sum.lo + (next.lo + product.lo)};
    }
    DoubleDouble result = i ? dd_total(sum) : dd(0);
    for (; i < count; i++)
        dd_accumulate(&result, dd_multiply(a[i], b[i]));
    return result;
}

void VARIANT(dd_axpy)(DoubleDouble a, const DoubleDouble *x, DoubleDouble *y, size_t count)
{
    size_t i = 0;
    for (DoubleDoubleLanes factor = {all(a.hi), all(a.lo)}; i + LANES <= count; i += LANES)
        store_dd(y + i, dd_lanes_add(load_dd(y + i), dd_lanes_multiply(factor, load_dd(x + i))));
    for (; i < count; i++)
        dd_accumulate(&y[i], dd_multiply(a, x[i]));
}

void VARIANT(dd_add_all)(const DoubleDouble *x, DoubleDouble *y, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store_dd(y + i, dd_lanes_add(load_dd(y + i), load_dd(x + i)));
    for (; i < count; i++)
        dd_accumulate(&y[i], x[i]);
}

void VARIANT(spread)(const double *vectors, size_t width, const SpreadPart *parts,
                     size_t part_count, size_t rows, double *out)
{
    enum { GROUP = SPREAD_GROUP / LANES };
    memset(out, 0, rows * sizeof *out);
    for (size_t place = 0; place < width; place += SPREAD_GROUP) {
        size_t count = 0; // the parts are in order of `first`
        while (count < part_count && parts[count].first < place + SPREAD_GROUP)
            count++;
        for (size_t row = 0; row < rows; row++) {
            Lanes sum[GROUP] = {0};
            for (const SpreadPart *part = parts; part < parts + count; part++) {
                const double *vector =
                    vectors + (part->which ? part->which[row] : part->fixed) * width + place;
                UNROLLED for (size_t k = 0; k < GROUP; k++) sum[k] =
                    fused(load(vector + k * LANES), all(part->values[row]), sum[k]);
            }
            out[row] +=
                total((sum[0] * sum[0] + sum[1] * sum[1]) + (sum[2] * sum[2] + sum[3] * sum[3]));
        }
    }
}
