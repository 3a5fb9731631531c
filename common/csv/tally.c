#include "csv/tally.h"

static double sum_of(const double *values, size_t count)
{
    double lanes[ROW_GROUP] = {0}, sum = 0; // which the compiler adds as vectors
    size_t row = 0;
    for (; row + ROW_GROUP <= count; row += ROW_GROUP) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < ROW_GROUP; lane++)
            lanes[lane] += values[row + lane];
    }
    for (; row < count; row++)
        sum += values[row];
    for (size_t lane = 0; lane < ROW_GROUP; lane++)
        sum += lanes[lane];
    return sum;
}

static void tally_column(Block *block, const NumberColumn *column)
{
    size_t field = block->file->field_of[column->column];
    if (block->tally_count == MOST_TALLIES ||
        block->file->dialect.columns[field].type != COLUMN_NUMBER)
        return;
    for (size_t i = 0; i < block->tally_count; i++)
        if (block->tallies[i].field == field)
            return;
    ColumnTally *tally = &block->tallies[block->tally_count++];
    *tally = (ColumnTally){.field = field};
    if (column->gaps) {
        for (size_t row = 0; row < block->rows; row++)
            tally_add(tally, column->values[row]);
    } else {
        tally->sum = sum_of(column->values, block->rows);
        tally->largest = fmax(-column->extent.least, column->extent.most);
    }
}

void block_tally(Block *block, const NumberColumn *columns, size_t count)
{
    if (!count || block->file->options->design)
        return;
    tally_column(block, &columns[0]);
    tally_column(block, &columns[count - 1]);
}
