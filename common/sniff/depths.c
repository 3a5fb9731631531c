#include "sniff/depths.h"

#include "number/number.h"
#include "unit/mnemonics.h"

static double depth_in(const Dialect *dialect, Text cell)
{
    double depth;
    const MissingMarks *marks = dialect->columns[dialect->depth.field].marks;
    if (is_missing(marks, cell, dialect->point) || !number_read(cell, dialect->point, &depth))
        return NAN;
    return unit_convert(dialect->depth.to_metres, depth);
}

static size_t find_depth_field(const Dialect *dialect)
{
    for (size_t field = 0; field < dialect->width; field++) {
        const Column *column = &dialect->columns[field];
        if (column->type == COLUMN_NUMBER && mnemonic_is_depth(column->name))
            return field;
    }
    return NOT_FOUND;
}

void sniff_depths(Dialect *dialect, const Sample *sample, size_t first_row)
{
    size_t field = find_depth_field(dialect);
    if (field == NOT_FOUND)
        return;
    DepthField *depth = &dialect->depth;
    *depth = (DepthField){.exists = true, .field = field};
    const char *unit = dialect->columns[field].unit;
    depth->in_metres = unit && unit_is_stated(text_of(unit)) &&
                       unit_conversion(text_of(unit), text_of("m"), &depth->to_metres);
    if (first_row + STEP_DEPTHS > sample->count)
        return;
    double depths[STEP_DEPTHS];
    for (size_t i = 0; i < STEP_DEPTHS; i++)
        depths[i] = depth_in(dialect, sample_cell(sample, first_row + i, field));
    depth->first_step = depth_step_of(depths, depth->in_metres);
}

double block_depth(const Block *block, size_t row)
{
    const Dialect *dialect = &block->file->dialect;
    if (!dialect->depth.exists)
        return NAN;
    return depth_in(dialect, block_field_at(block, row * block->stride + dialect->depth.field));
}
