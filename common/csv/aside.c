#include "csv/aside.h"

#include "base/memory.h"

static bool starts_as_number(Text field)
{
    for (size_t at = 0; at < field.length; at++) {
        if (is_digit(field.bytes[at]))
            return true;
        if (!strchr("+-.,$(<>", field.bytes[at]))
            return false;
    }
    return false;
}

bool row_has_number(const Block *block, size_t row)
{
    for (size_t field = 0; field < block->file->dialect.width; field++)
        if (starts_as_number(block_field_at(block, row * block->stride + field)))
            return true;
    return false;
}

void block_flag_wordy_rows(Block *block)
{
    for (size_t row = 0; row < block->rows; row++)
        if (!row_has_number(block, row))
            block->flags[row] |= ROW_RESPELT;
}

// NA and #DIV/0! are no names. A mark that the user declared may be one, by a mistake.
static bool is_name(const Column *column, Text field)
{
    return field.length && !strchr("#*-", field.bytes[0]) && !marks_assume(column->marks, field);
}

RecordLook record_look(const Block *block, size_t first, size_t count)
{
    const Dialect *dialect = &block->file->dialect;
    RecordLook look = {.width = count, .is_all_names = true};
    Text previous = text_of("");
    for (size_t i = 0; i < count; i++) {
        Text field = block_field_at(block, first + i);
        if (field.length)
            look.filled++;
        if (starts_as_number(field)) {
            look.numbers++;
            continue;
        }
        if (field.length && text_equal(field, previous))
            look.is_all_names = false;
        previous = field;
        if (i && field.length && text_equal(field, dialect->columns[0].header))
            look.moves_first_name = true;
        if (i >= dialect->width)
            continue;
        const Column *column = &dialect->columns[i];
        if (field.length && text_equal_ignoring_case(field, column->header))
            look.shares_a_name = true;
        if (column->type == COLUMN_TEXT || !column->name.length)
            continue;
        if (is_name(column, field))
            look.words_for_numbers++;
        else
            look.is_all_names = false;
    }
    return look;
}

const Aside *block_set_aside(Block *block, size_t count, bool is_repeat)
{
    RESERVE(block->asides, block->aside_capacity, block->aside_count + 1);
    Aside *aside = &block->asides[block->aside_count++];
    *aside = (Aside){.rows_above = block->rows,
                     .offset = block_row_offset(block, block->rows),
                     .is_repeat = is_repeat,
                     .look = record_look(block, block->rows * block->stride, count)};
    return aside;
}
