#include "side.h"

#include "sniff/codes.h"
#include "term/levels.h"

bool side_find_columns(Side *side, Text key, Text by, Error *error)
{
    Table *table = &side->table;
    side->by = NOT_FOUND;
    if (!table_find(table, key, &side->key, error))
        return false;
    if (by.length && !table_find(table, by, &side->by, error))
        return false;
    if (side->by == side->key)
        return fail_usage(error, "--on and --by name the same column");
    if (table_column_type(table, side->key) == COLUMN_TEXT)
        return fail(
            error,
            "%s: column %s is text, but a key must be a number or a date\nGive such a column, as a depth, to --on, and a label to --by.",
            table->name, SHOWN(table->columns[side->key].name));
    for (size_t column = 0; column < table->width; column++)
        table_column_type(table, column); // which settles how its cells are passed on
    table_pass_all(table);
    return true;
}

void side_read_keys(const Side *side, Block *block, NumberColumn *keys)
{
    // From here on, neighbouring whole numbers share a double. What is past 19 digits is no count.
    const double first_inexact = 0x1p53, last_count = 1e19;
    *keys = (NumberColumn){.column = side->key, .values = keys->values};
    block_read_numbers(block, keys, 1);
    if (side->by != NOT_FOUND && !context_trusts(side->table.context, GUARD_CODE))
        refuse_mark_among_codes(block, side->by);
    if (fmax(-keys->extent.least, keys->extent.most) < first_inexact)
        return;
    for (size_t row = 0; row < block->rows; row++) {
        double size = fabs(keys->values[row]);
        if (size >= first_inexact && size < last_count)
            block_refuse(
                block, row,
                "the key %s has too many digits to be told from its neighbours\nGive keys in a coarser unit, such as microseconds.",
                SHOWN(block_field(block, row, side->key)));
    }
}

Text group_label(Text label, bool is_code, const Block *block, Buffer *scratch)
{
    return label_or_code_normalised(label, is_code, block->file->dialect.point, scratch);
}

bool has_declared_marks(const Block *block, size_t width)
{
    for (size_t column = 0; column < width; column++)
        if (block_column(block, column)->marks->special)
            return true;
    return false;
}

char *put_run_unmarked(char *out, const Block *block, size_t row, ColumnRun run)
{
    for (size_t column = run.first; column < run.end; column++) {
        const MissingMarks *marks = block_column(block, column)->marks;
        Text field = block_field(block, row, column);
        // A default word stays, for it may be a label, as NA is among EU and SA.
        if (is_missing(marks, field, block->file->dialect.point) && !marks_assume(marks, field))
            *out++ = ',';
        else
            out = put_run(out, block, row, (ColumnRun){column, column + 1}, false);
    }
    return out;
}
