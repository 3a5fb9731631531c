#include "family/rows.h"

#include "base/memory.h"
#include "base/spool.h"
#include "number/multiples.h"

// A cache line long, so that the arrays after it are aligned.
typedef struct {
    _Alignas(64) size_t count;
    bool is_packed;
} ChunkHeader;

// Which array is which, in the sketch in rows.h.
typedef struct {
    size_t target, weight, frequency, trials, offset;
    size_t double_arrays;
    size_t group, subset, clusters;
    size_t code_arrays;
} ArrayPlaces;

static ArrayPlaces places_for(const RowLayout *layout)
{
    ArrayPlaces places = {.weight = BIAS_COLUMN, .frequency = BIAS_COLUMN, .trials = BIAS_COLUMN};
    size_t next = layout_numbers(layout);
    places.target = next++;
    if (layout_has_weights(layout))
        places.weight = next++;
    if (layout->counted)
        places.frequency = next++;
    if (layout->has_trials)
        places.trials = next++;
    if (layout->has_offset)
        places.offset = next++;
    places.double_arrays = next;

    next = layout->categories;
    if (layout->grouped)
        places.group = next++;
    if (layout->has_subsets)
        places.subset = next++;
    places.clusters = next;
    places.code_arrays = next + layout->clusterings;
    return places;
}

static size_t chunk_size(ArrayPlaces places, size_t stride)
{
    size_t row_size = places.double_arrays * sizeof(double) + places.code_arrays * sizeof(int32_t);
    return sizeof(ChunkHeader) + stride * row_size;
}

Rows rows_at(const RowLayout *layout, void *bytes)
{
    ChunkHeader *header = bytes;
    ArrayPlaces places = places_for(layout);
    size_t stride = round_up(header->count, ROW_GROUP);
    Rows rows = {.count = header->count,
                 .stride = stride,
                 .dense = (double *)(header + 1),
                 .bytes = {bytes, chunk_size(places, stride)}};
    rows.target = rows_column(&rows, places.target);
    rows.weight = rows_column(&rows, places.weight);
    rows.frequency = rows_column(&rows, places.frequency);
    rows.trials = rows_column(&rows, places.trials);
    if (layout->has_offset)
        rows.offset = rows_column(&rows, places.offset);
    rows.codes = (int32_t *)rows_column(&rows, places.double_arrays);
    if (layout->grouped)
        rows.group = rows_codes(&rows, places.group);
    if (layout->has_subsets)
        rows.subset = rows_codes(&rows, places.subset);
    if (layout->clusterings)
        rows.clusters = rows_codes(&rows, places.clusters);
    return rows;
}

Rows rows_make(const RowLayout *layout, size_t count, Buffer *memory)
{
    size_t size = chunk_size(places_for(layout), round_up(count, ROW_GROUP));
    ChunkHeader *header = scratch_aligned(memory, size);
    memset(header, 0, sizeof *header);
    header->count = count;
    Rows rows = rows_at(layout, header);
    rows_clear_padding(layout, &rows);
    return rows;
}

// After its header, a packed chunk has a byte of decimals for each array of doubles; those arrays
// but the bias, as multiples where they can be; and the codes as they are.
static size_t decimals_size(ArrayPlaces places)
{
    return round_up(places.double_arrays, sizeof(ChunkHeader));
}

static size_t codes_size(ArrayPlaces places, const Rows *rows)
{
    return places.code_arrays * rows->stride * sizeof(int32_t);
}

Text rows_pack(const RowLayout *layout, const Rows *rows, Buffer *memory)
{
    ArrayPlaces places = places_for(layout);
    ChunkHeader *header = scratch_aligned(memory, rows->bytes.length + decimals_size(places));
    memset(header, 0, sizeof *header + decimals_size(places));
    header->count = rows->count;
    header->is_packed = true;
    int8_t *decimals = (int8_t *)(header + 1);
    char *out = (char *)decimals + decimals_size(places);
    size_t left_whole = 0;
    for (size_t i = BIAS_COLUMN + 1; i < places.double_arrays; i++) {
        decimals[i] = (int8_t)multiples_pack((int32_t *)out, rows_column(rows, i), rows->stride);
        if (decimals[i] != NOT_DECIMAL) {
            out += rows->stride * sizeof(int32_t);
            continue;
        }
        // Past half of them, copying them out at each pass costs more than the memory saved.
        if (2 * ++left_whole > places.double_arrays)
            return rows->bytes;
        out = mempcpy(out, rows_column(rows, i), rows->stride * sizeof(double));
    }
    out = mempcpy(out, rows->codes, codes_size(places, rows));
    return text_between((char *)header, out);
}

void rows_fill_bias(const Rows *rows)
{
    static const double group_of_ones[ROW_GROUP] = {1, 1, 1, 1, 1, 1, 1, 1};
    double *ones = rows_column(rows, BIAS_COLUMN);
    const size_t stride = rows->stride;
    for (size_t row = 0; row < stride; row += ROW_GROUP)
        memcpy(ones + row, group_of_ones, sizeof group_of_ones);
    for (size_t row = rows->count; row < stride; row++)
        ones[row] = 0;
}

Rows rows_unpack(const RowLayout *layout, void *bytes, Buffer *memory)
{
    const ChunkHeader *header = bytes;
    if (!header->is_packed)
        return rows_at(layout, bytes);
    ArrayPlaces places = places_for(layout);
    Rows rows = rows_make(layout, header->count, memory);
    rows_fill_bias(&rows);
    const int8_t *decimals = (const int8_t *)(header + 1);
    const char *next = (const char *)decimals + decimals_size(places);
    for (size_t i = BIAS_COLUMN + 1; i < places.double_arrays; i++) {
        if (decimals[i] == NOT_DECIMAL) {
            memcpy(rows_column(&rows, i), next, rows.stride * sizeof(double));
            next += rows.stride * sizeof(double);
        } else {
            multiples_unpack(rows_column(&rows, i), (const int32_t *)next, rows.stride,
                             decimals[i]);
            next += rows.stride * sizeof(int32_t);
        }
    }
    memcpy(rows.codes, next, codes_size(places, &rows));
    return rows;
}

void rows_clear_padding(const RowLayout *layout, const Rows *rows)
{
    ArrayPlaces places = places_for(layout);
    for (size_t row = rows->count; row < rows->stride; row++) {
        for (size_t i = 0; i < places.double_arrays; i++)
            rows_column(rows, i)[row] = 0;
        for (size_t i = 0; i < places.code_arrays; i++)
            rows_codes(rows, i)[row] = 0;
    }
}

// A record leaves out the bias.
static size_t record_size(ArrayPlaces places)
{
    return (places.double_arrays - 1) * sizeof(double) + places.code_arrays * sizeof(int32_t);
}

size_t rows_record_size(const RowLayout *layout)
{
    return record_size(places_for(layout));
}

void rows_write_records(const RowLayout *layout, const Rows *rows, char *const *out)
{
    ArrayPlaces places = places_for(layout);
    for (size_t row = 0; row < rows->count; row++) {
        char *next = out[row];
        if (!next)
            continue;
        for (size_t i = BIAS_COLUMN + 1; i < places.double_arrays; i++, next += sizeof(double))
            memcpy(next, &rows_column(rows, i)[row], sizeof(double));
        for (size_t i = 0; i < places.code_arrays; i++, next += sizeof(int32_t))
            memcpy(next, &rows_codes(rows, i)[row], sizeof(int32_t));
    }
}

Rows rows_of_records(const RowLayout *layout, const char *records, size_t count, Buffer *memory)
{
    ArrayPlaces places = places_for(layout);
    Rows rows = rows_make(layout, count, memory);
    rows_fill_bias(&rows);
    for (size_t row = 0; row < count; row++) {
        for (size_t i = BIAS_COLUMN + 1; i < places.double_arrays; i++, records += sizeof(double))
            memcpy(&rows_column(&rows, i)[row], records, sizeof(double));
        for (size_t i = 0; i < places.code_arrays; i++, records += sizeof(int32_t))
            memcpy(&rows_codes(&rows, i)[row], records, sizeof(int32_t));
    }
    return rows;
}

void rows_copy_into(const RowLayout *layout, const Rows *part, const Rows *whole, size_t first)
{
    ArrayPlaces places = places_for(layout);
    for (size_t i = 0; i < places.double_arrays; i++)
        memcpy(rows_column(whole, i) + first, rows_column(part, i), part->count * sizeof(double));
    for (size_t i = 0; i < places.code_arrays; i++)
        memcpy(rows_codes(whole, i) + first, rows_codes(part, i), part->count * sizeof(int32_t));
}

void rows_copy_roles(const Rows *from, size_t first, const Rows *to)
{
    const double *sources[] = {from->target, from->weight, from->frequency, from->trials,
                               from->offset};
    double *copies[] = {to->target, to->weight, to->frequency, to->trials, to->offset};
    for (size_t i = 0; i < COUNT_OF(copies); i++)
        if (sources[i] && copies[i] && copies[i] != rows_column(to, BIAS_COLUMN))
            memcpy(copies[i], sources[i] + first, to->count * sizeof(double));
}

Rows rows_slice(const RowLayout *layout, const Rows *rows, size_t first, size_t count,
                Buffer *memory)
{
    RowLayout weighted = *layout;
    weighted.weighted = true;
    Rows slice = rows_make(&weighted, count, memory), rest = *rows;
    rest.count = count;
    rest.dense += first;
    rest.codes += first;
    rows_copy_into(layout, &rest, &slice, 0);
    rows_copy_roles(rows, first, &slice);
    return slice;
}

Rows rows_select(const RowLayout *layout, const Rows *rows, const uint32_t *listed, size_t count,
                 Buffer *memory)
{
    ArrayPlaces places = places_for(layout);
    Rows chosen = rows_make(layout, count, memory);
    for (size_t i = 0; i < places.double_arrays; i++) {
        const double *from = rows_column(rows, i);
        double *to = rows_column(&chosen, i);
        for (size_t row = 0; row < count; row++)
            to[row] = from[listed[row]];
    }
    for (size_t i = 0; i < places.code_arrays; i++) {
        const int32_t *from = rows_codes(rows, i);
        int32_t *to = rows_codes(&chosen, i);
        for (size_t row = 0; row < count; row++)
            to[row] = from[listed[row]];
    }
    return chosen;
}

RowLayout layout_of_categories(const RowLayout *layout, const bool *included)
{
    RowLayout part = *layout;
    part.factors = NULL;
    part.categories = part.factor_count = 0;
    for (size_t f = 0; included && f < layout->factor_count; f++) {
        if (!included[layout->factors[f].category])
            continue;
        APPEND(part.factors, part.factor_count, layout->factors[f]);
        if (f < layout->categories)
            part.categories++;
    }
    return part;
}

void rows_combine_levels(const RowLayout *layout, const Rows *rows, const double *b,
                         const double *offset, double *out)
{
    if (offset)
        memcpy(out, offset, rows->stride * sizeof *out);
    else
        memset(out, 0, rows->stride * sizeof *out);
    for (size_t f = 0; f < layout->factor_count; f++) {
        const Factor *factor = &layout->factors[f];
        const int32_t *codes = rows_codes(rows, factor->category);
        const double *values = rows_column(rows, factor->partner);
        for (size_t row = 0; row < rows->count; row++)
            out[row] += codes[row] < 0 ? NAN : b[factor->column[codes[row]]] * values[row];
    }
}

void rows_combine(const RowLayout *layout, const Rows *rows, const double *b, const double *offset,
                  bool exact, double *out)
{
    rows_combine_levels(layout, rows, b, offset, out);
    Matrix x = rows_matrix(rows, layout_numbers(layout));
    kernels->combine(&x, b, exact, out);
}

void rows_combine_nonzero(const RowLayout *layout, const Rows *rows, const double *b,
                          const double *offset, bool exact, double *out)
{
    rows_combine_levels(layout, rows, b, offset, out);
    size_t numbers = layout_numbers(layout);
    if (exact) { // one call, so that nothing is rounded between the columns
        kernels->combine(&(Matrix){rows->dense, rows->stride, numbers, rows->count}, b, true, out);
        return;
    }
    for (size_t first = 0, end; first < numbers; first = end + 1) {
        for (end = first; end < numbers && b[end] != 0;)
            end++;
        if (end > first)
            kernels->combine(
                &(Matrix){rows_column(rows, first), rows->stride, end - first, rows->count},
                b + first, false, out);
    }
}

// An inner loop of fixed length is what the compiler turns into vector code.
static void add_sizes(double *restrict out, const double *restrict values, double factor,
                      size_t padded_count)
{
    for (size_t first = 0; first < padded_count; first += ROW_GROUP) {
#pragma GCC unroll 8
        for (size_t row = first; row < first + ROW_GROUP; row++)
            out[row] += fabs(factor * values[row]);
    }
}

void rows_add_magnitudes(const RowLayout *layout, const Rows *rows, const double *b, double *out)
{
    for (size_t j = 0; j < layout_numbers(layout); j++) {
        if (b[j] == 0)
            continue;
        const double *values = rows_column(rows, j);
        add_sizes(out, values, b[j], rows->stride);
    }
    for (size_t f = 0; f < layout->factor_count; f++) {
        const Factor *factor = &layout->factors[f];
        const int32_t *codes = rows_codes(rows, factor->category);
        const double *values = rows_column(rows, factor->partner);
        for (size_t row = 0; row < rows->count; row++)
            if (codes[row] >= 0)
                out[row] += fabs(b[factor->column[codes[row]]] * values[row]);
    }
}

void rows_project(const RowLayout *layout, const Rows *rows, const double *r, bool exact,
                  DoubleDouble *out)
{
    Matrix x = rows_matrix(rows, layout_numbers(layout));
    kernels->project(&x, r, exact, out);
    rows_project_levels(layout, rows, r, exact, out);
}

void rows_project_levels(const RowLayout *layout, const Rows *rows, const double *r, bool exact,
                         DoubleDouble *out)
{
    for (size_t f = 0; f < layout->factor_count; f++) {
        const Factor *factor = &layout->factors[f];
        const int32_t *codes = rows_codes(rows, factor->category);
        const double *values = rows_column(rows, factor->partner);
        if (exact && factor->partner == BIAS_COLUMN) {
            for (size_t row = 0; row < rows->count; row++)
                dd_accumulate(&out[factor->column[codes[row]]], dd(r[row]));
        } else if (exact) {
            for (size_t row = 0; row < rows->count; row++)
                dd_accumulate(&out[factor->column[codes[row]]], dd_product(r[row], values[row]));
        } else {
            for (size_t row = 0; row < rows->count; row++)
                out[factor->column[codes[row]]].hi += r[row] * values[row];
        }
    }
}
