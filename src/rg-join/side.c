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
    if (side->key_is_label)
        memset(keys->values, 0, block_padded_rows(block) * sizeof *keys->values);
    else
        block_read_numbers(block, keys, 1);
    bool judges_codes = !context_trusts(side->table.context, GUARD_CODE);
    if (judges_codes && side->by != NOT_FOUND)
        refuse_mark_among_codes(block, side->by);
    if (judges_codes && side->key_is_label)
        refuse_mark_among_codes(block, side->key);
    if (fmax(-keys->extent.least, keys->extent.most) < first_inexact)
        return;
    for (size_t row = 0; row < block->rows; row++) {
        double size = fabs(keys->values[row]);
        if (size >= first_inexact && size < last_count)
            block_refuse(
                block, row,
                "the key %s has too many digits to be told from its neighbours\nGive keys in a coarser unit, such as microseconds. For identifiers, say --match exact.",
                SHOWN(block_field(block, row, side->key)));
    }
}

static Text label_in(const Block *block, size_t row, size_t column, bool is_code, Buffer *scratch)
{
    return label_or_code_normalised(block_label(block, row, column), is_code,
                                    block->file->dialect.point, scratch);
}

Text side_group(const Side *side, const Block *block, size_t row, GroupRoom *room)
{
    Text by = text_of("");
    if (side->by != NOT_FOUND)
        by = label_in(block, row, side->by, side->by_is_code, &room->scratch);
    if (!side->key_is_label || (side->by != NOT_FOUND && !by.length))
        return by;
    room->label.length = 0;
    buffer_put(&room->label, by);
    Text key = label_in(block, row, side->key, side->key_is_code, &room->scratch);
    if (!by.length || !key.length)
        return key;
    buffer_put_char(&room->label, GROUP_JOINT);
    buffer_put(&room->label, key);
    return buffer_text(&room->label);
}

void group_room_free(GroupRoom *room)
{
    buffer_free(&room->label);
    buffer_free(&room->scratch);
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
