#include "shard/exact_text.h"

void put_dd(Buffer *out, DoubleDouble value)
{
    put_number(out, value.hi);
    put_number(out, value.lo);
}

bool take_dd(Text *rest, DoubleDouble *value)
{
    return take_number(rest, &value->hi) && take_number(rest, &value->lo);
}

void put_matrix_line_start(Buffer *out, MatrixLines lines, size_t i)
{
    buffer_printf(out, "# %s: %zu", lines.key, i);
}

void put_matrix_cell(Buffer *out, size_t j, DoubleDouble value)
{
    if (value.hi == 0 && value.lo == 0)
        return;
    put_number(out, (double)j);
    put_dd(out, value);
}

void put_matrix(Buffer *out, MatrixLines lines, CellReader *cell, const void *matrix)
{
    for (size_t i = 0; i < lines.count; i++) {
        put_matrix_line_start(out, lines, i);
        for (size_t j = 0; j <= i; j++)
            put_matrix_cell(out, j, cell(matrix, lines.order[i], lines.order[j]));
        buffer_put_char(out, '\n');
    }
}

static bool add_row(Text rest, size_t row, MatrixLines lines, CellAdder *add, void *matrix)
{
    size_t i;
    if (!take_index(&rest, lines.count, &i) || i != row)
        return false;
    while (rest.length) {
        size_t j;
        DoubleDouble value;
        if (!take_index(&rest, i + 1, &j) || !take_dd(&rest, &value))
            return false;
        add(matrix, lines.order[i], lines.order[j], value);
    }
    return true;
}

bool add_matrix(const Document *partial, MatrixLines lines, CellAdder *add, void *matrix,
                Error *error)
{
    size_t rows = 0;
    for (size_t i = 0; i < partial->count; i++) {
        const Entry *entry = &partial->entries[i];
        if (!text_is(entry->key, lines.key))
            continue;
        if (!add_row(entry->value, rows, lines, add, matrix))
            return fail_as_damaged(partial, entry, "this is not the next row of sums", error);
        rows++;
    }
    return rows == lines.count ||
           fail_as_damaged(partial, NULL, "some of its sums are missing", error);
}
