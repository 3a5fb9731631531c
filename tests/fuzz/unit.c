// Two spellings of units, with a form feed between them. They convert both ways or neither, and a
// value that goes there and back is the same.
#include <math.h>

#include "tools.h"
#include "unit/units.h"

static void convert_both_ways(Text from, Text to)
{
    Conversion there, back;
    bool converts = unit_conversion(from, to, &there);
    if (converts != unit_conversion(to, from, &back))
        abort();
    if (units_are_same(from, to) && (!converts || there.changes))
        abort();
    // A few roundings, of numbers no larger than the offsets of temperatures.
    if (converts && fabs(unit_convert(back, unit_convert(there, 250)) - 250) > 1e-11)
        abort();
}

// It has the unit in a name, and in the cells of another column.
static const char *table_with(MemoryFile *file, Text unit)
{
    char *spelling = text_copy(unit);
    char *table = string_printf("x[%1$s],z,y\n1,2 %1$s,3\n2,5 %1$s,4\n4,3 %1$s,9\n", spelling);
    const char *path = memory_file_fill(file, text_of(table));
    free(table);
    free(spelling);
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static MemoryFile first_file, second_file, design_file, model_file;
    Text to = {(const char *)data, size}, from = take_first_part(&to);
    convert_both_ways(from, to);
    const char *first = table_with(&first_file, from), *second = table_with(&second_file, to);
    RUN(rg_design, first, second);
    if (RUN(rg_design, "-y", "x", first) && RUN(rg_linfit, keep_output(&design_file)))
        RUN(rg_predict, "--fill", keep_output(&model_file), second);
    return 0;
}
