#include "term/label_column.h"

#include "base/memory.h"

void label_column_read_classes(LabelColumn *column, const Frame *frame, const Block *block,
                               Operand operand, bool are_codes)
{
    column->cache.holds_codes = are_codes;
    RESERVE(column->codes, column->capacity, block->rows);
    frame_cache_labels(frame, block, operand, &column->cache, column->codes);
}

void label_column_read(LabelColumn *column, const Frame *frame, const Block *block, Operand operand)
{
    label_column_read_classes(column, frame, block, operand, holds_codes(block, operand));
}

void label_column_resolve(LabelColumn *column, const Block *block, Names *levels)
{
    if (column->codes)
        label_cache_resolve(&column->cache, block->file->dialect.point, levels, column->codes,
                            block->rows);
}

void label_column_free(LabelColumn *column)
{
    label_cache_free(&column->cache);
    free(column->codes);
}
