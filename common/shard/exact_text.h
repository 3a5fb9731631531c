// Sums as text that loses nothing: each is two numbers that add up to it.
#pragma once

#include "model/document.h"
#include "sums/triangle.h"

void put_dd(Buffer *out, DoubleDouble value);
bool take_dd(Text *rest, DoubleDouble *value);

// A symmetric matrix is lines "KEY: i j hi lo j hi lo ..." of the cells that are not 0.
// `order` lists the rows and columns that i and j stand for.
typedef struct {
    const char *key;
    const size_t *order;
    size_t count;
} MatrixLines;

typedef DoubleDouble CellReader(const void *matrix, size_t i, size_t j);
typedef void CellAdder(void *matrix, size_t i, size_t j, DoubleDouble value);

// A line is its start, its cells, and a newline.
void put_matrix_line_start(Buffer *out, MatrixLines lines, size_t i);
void put_matrix_cell(Buffer *out, size_t j, DoubleDouble value);

void put_matrix(Buffer *out, MatrixLines lines, CellReader *cell, const void *matrix);
bool add_matrix(const Document *partial, MatrixLines lines, CellAdder *add, void *matrix,
                Error *error);
