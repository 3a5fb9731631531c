#include "sniff/depths.h"

#include "base/names.h"
#include "unit/mnemonics.h"

static double depth_in(const Dialect *dialect, Text cell)
{
    const Column *column = &dialect->columns[dialect->depth.field];
    return unit_convert(dialect->depth.to_metres, column_number(column, cell, dialect->point));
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

void sniff_depths(Dialect *dialect)
{
    size_t field = find_depth_field(dialect);
    if (field == NOT_FOUND)
        return;
    DepthField *depth = &dialect->depth;
    *depth = (DepthField){.exists = true, .field = field};
    const char *unit = dialect->columns[field].unit;
    depth->in_metres = unit && unit_is_stated(text_of(unit)) &&
                       unit_conversion(text_of(unit), text_of("m"), &depth->to_metres);
}

DepthStep sample_depth_step(const Sample *sample, const Dialect *dialect, size_t group)
{
    Names labels = {0};
    double steps[STEPS_SAMPLED], *last_depths = NEW(double, sample->count);
    size_t count = 0;
    for (size_t i = sample->first_row; i < sample->count && count < STEPS_SAMPLED; i++) {
        double depth = depth_in(dialect, sample_cell(sample, i, dialect->depth.field));
        size_t known = labels.count, own = names_add(&labels, sample_cell(sample, i, group));
        if (own < known && isnormal(depth - last_depths[own]))
            steps[count++] = depth - last_depths[own];
        last_depths[own] = depth;
    }
    names_free(&labels);
    free(last_depths);
    if (count < FEWEST_STEPS)
        return (DepthStep){0};
    DepthStep usual = depth_step_usual(steps, count, dialect->depth.in_metres);
    return depth_steps_are_ordered(steps, count, usual) ? usual : (DepthStep){0};
}

double block_depth(const Block *block, size_t row)
{
    const Dialect *dialect = &block->file->dialect;
    if (!dialect->depth.exists)
        return NAN;
    return depth_in(dialect, block_field_at(block, row * block->stride + dialect->depth.field));
}

void block_read_depths(const Block *block, double *depths)
{
    const Dialect *dialect = &block->file->dialect;
    const MissingMarks *marks = dialect->columns[dialect->depth.field].marks;
    for (size_t first = 0; first < block->rows; first += LONGEST_RUN) {
        size_t count = smaller(LONGEST_RUN, block->rows - first);
        FieldRun run = block_field_run(block, dialect->depth.field, first, count, (NumberStyle){0});
        uint32_t undecided[LONGEST_RUN];
        double *own = depths + first;
        size_t left = kernels->read_numbers(&run, own, &(Extent){0}, &(bool){0}, undecided);
        for (size_t k = 0; k < marks->number_count; k++)
            for (size_t i = 0; i < count; i++)
                own[i] = own[i] == marks->numbers[k] ? NAN : own[i];
        if (dialect->depth.to_metres.changes)
            unit_convert_all(dialect->depth.to_metres, own, count);
        for (size_t i = 0; i < left; i++)
            own[undecided[i]] = block_depth(block, first + undecided[i]);
    }
}
