// Each entry of L, and of its inverse, is a dot product of two rows' earlier entries (Golub and Van
// Loan, "Matrix computations", section 4.2). So a block of columns at a time is a matrix product.
#include "sums/square.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "kernel/dot.h"

enum {
    BLOCK = 24, // columns that are eliminated together
    PANEL = 96, // rows that stay in the second-level cache, and are one thread's task
};

void square_clear(Square *square, size_t size)
{
    if (square->cells && size == square->size) {
        memset(square->cells, 0, size * square->stride * sizeof *square->cells);
        return;
    }
    square_free(square);
    *square =
        (Square){memory_aligned(size * odd_stride(size), sizeof(double)), size, odd_stride(size)};
}

void square_free(Square *square)
{
    free(square->cells);
    *square = (Square){0};
}

static size_t panels_in(size_t rows)
{
    return round_up(rows, PANEL) / PANEL;
}

static size_t threads_for(const Square *square)
{
    return square->size >= LARGE_SQUARE ? parallel_threads() : 1;
}

typedef struct {
    Square *square;
    const Matrix *tiles;
    size_t count;
} Products;

// The longest rows come first, so that the threads end together.
static void add_panel(void *context, size_t task)
{
    const Products *products = context;
    const Square *square = products->square;
    size_t first = (panels_in(square->size) - 1 - task) * PANEL,
           end = smaller(first + PANEL, square->size);
    for (const Matrix *x = products->tiles; x < products->tiles + products->count; x++) {
        Matrix left = {x->values + first * x->stride, x->stride, end - first, x->rows};
        kernels->products(&left, &(Matrix){x->values, x->stride, first, x->rows}, 1,
                          square_row(square, first), square->stride);
        for (size_t i = first; i < end; i += BLOCK) {
            Matrix block = {x->values + i * x->stride, x->stride, smaller(BLOCK, end - i), x->rows};
            left.columns = i + block.columns - first;
            kernels->products(&block, &left, 1, square_row(square, i) + first, square->stride);
        }
    }
}

void square_add_products(Square *square, const Matrix *tiles, size_t count)
{
    parallel_each(panels_in(square->size), threads_for(square), add_panel,
                  &(Products){square, tiles, count});
}

// The entries from `start` to `end` of some rows, as the kernel takes them.
static Matrix part_of(const Square *square, size_t first_row, size_t rows, size_t start, size_t end)
{
    return (Matrix){square_row(square, first_row) + start, square->stride, rows, end - start};
}

// One block of columns, from `first`, in the rows of `target`.
typedef struct {
    const Square *lower;
    Square *target;
    size_t first, width;
    double inverse[BLOCK][BLOCK]; // of L's diagonal block
} Step;

// Takes off the block's entries what the columns from `start` up to it explain.
static void subtract_earlier(const Step *step, size_t first_row, size_t rows, size_t start)
{
    for (; start < step->first; start += GRAM_TILE) {
        size_t end = smaller(start + GRAM_TILE, step->first);
        Matrix left = part_of(step->target, first_row, rows, start, end);
        Matrix right = part_of(step->lower, step->first, step->width, start, end);
        kernels->products(&left, &right, -1, square_row(step->target, first_row) + step->first,
                          step->target->stride);
    }
}

static void divide_by_block(const Step *step, size_t first_row, size_t rows)
{
    double left[PANEL][BLOCK] = {0};
    for (size_t i = 0; i < rows; i++) {
        double *entries = square_row(step->target, first_row + i) + step->first;
        memcpy(left[i], entries, step->width * sizeof *entries);
        memset(entries, 0, step->width * sizeof *entries);
    }
    kernels->products(&(Matrix){left[0], BLOCK, rows, BLOCK},
                      &(Matrix){step->inverse[0], BLOCK, step->width, BLOCK}, 1,
                      square_row(step->target, first_row) + step->first, step->target->stride);
}

static void invert_block(Step *step)
{
    memset(step->inverse, 0, sizeof step->inverse);
    for (size_t i = 0; i < step->width; i++) {
        const double *row = square_row(step->lower, step->first + i) + step->first;
        double *own = step->inverse[i];
        own[i] = 1;
        for (size_t k = 0; k < i; k++)
            for (size_t j = 0; j < BLOCK; j++)
                own[j] -= row[k] * step->inverse[k][j];
        for (size_t j = 0; j <= i; j++)
            own[j] /= row[i];
    }
}

static bool factor_block(const Step *step)
{
    size_t first = step->first;
    for (size_t i = 0; i < step->width; i++) {
        double *row = square_row(step->target, first + i) + first;
        for (size_t j = 0; j < i; j++) {
            const double *above = square_row(step->target, first + j) + first;
            row[j] = (row[j] - dot(row, above, j)) / above[j];
        }
        double pivot = row[i] - dot(row, row, i);
        if (!(pivot > 0 && isfinite(pivot)))
            return false;
        row[i] = sqrt(pivot);
        memset(row + i + 1, 0, (step->target->stride - first - i - 1) * sizeof *row);
    }
    return true;
}

static void eliminate_panel(void *context, size_t panel)
{
    const Step *step = context;
    size_t first_row = step->first + step->width + panel * PANEL;
    size_t rows = smaller(PANEL, step->target->size - first_row);
    subtract_earlier(step, first_row, rows, 0);
    divide_by_block(step, first_row, rows);
}

bool square_factor(Square *square)
{
    Step step = {square, square};
    for (; step.first < square->size; step.first += BLOCK) {
        step.width = smaller(BLOCK, square->size - step.first);
        subtract_earlier(&step, step.first, step.width, 0);
        if (!factor_block(&step))
            return false;
        invert_block(&step);
        parallel_each(panels_in(square->size - step.first - step.width), threads_for(square),
                      eliminate_panel, &step);
    }
    return true;
}

void square_solve(const Square *lower, double *x)
{
    double *z = NEW(double, lower->stride);
    for (size_t i = 0; i < lower->size; i++)
        z[i] = (x[i] - padded_dot(square_row(lower, i), z, i)) / square_row(lower, i)[i];
    for (size_t i = lower->size; i--;) {
        x[i] = z[i] / square_row(lower, i)[i];
        padded_add(-x[i], square_row(lower, i), z, i);
    }
    free(z);
}

// The rows of the identity are eliminated as the rows of A were.
static void invert_panel(void *context, size_t panel)
{
    Step step = *(const Step *)context;
    size_t size = step.lower->size, first_row = panel * PANEL,
           rows = smaller(PANEL, size - first_row);
    for (size_t i = first_row; i < first_row + rows; i++)
        square_row(step.target, i)[i] = 1;
    for (step.first = first_row; step.first < size; step.first += BLOCK) {
        step.width = smaller(BLOCK, size - step.first);
        invert_block(&step);
        subtract_earlier(&step, first_row, rows, first_row);
        divide_by_block(&step, first_row, rows);
    }
}

void square_invert(const Square *lower, Square *inverse)
{
    square_clear(inverse, lower->size);
    parallel_each(panels_in(lower->size), threads_for(lower), invert_panel,
                  &(Step){lower, inverse});
}
