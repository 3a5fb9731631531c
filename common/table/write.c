#include "table/write.h"

#include "number/number.h"

static char *put_quoted(char *out, Text field)
{
    *out++ = '"';
    for (size_t i = 0; i < field.length; i++) {
        *out++ = field.bytes[i];
        if (field.bytes[i] == '"')
            *out++ = '"';
    }
    *out++ = '"';
    return out;
}

static bool is_padded(Text field)
{
    return field.length && (is_blank(field.bytes[0]) || is_blank(field.bytes[field.length - 1]));
}

void buffer_put_field(Buffer *out, Text field)
{
    // The other separators are quoted so that no reader guesses them.
    if (is_padded(field) || text_has_any(field, ",\"\r\n#;|\t"))
        buffer_commit(out, put_quoted(buffer_reserve(out, 2 * field.length + 2), field));
    else
        buffer_put(out, field);
}

void buffer_put_cell(Buffer *out, Text field)
{
    buffer_put_field(out, field);
    buffer_put_char(out, ',');
}

void buffer_put_number_cell(Buffer *out, double value)
{
    buffer_put_number(out, value);
    buffer_put_char(out, ',');
}

char *put_delicate_field(char *out, const Block *block, Text field)
{
    bool special = is_padded(field);
    size_t commas = 0, digits = 0;
    for (size_t i = 0; i < field.length; i++) {
        commas += field.bytes[i] == ',';
        digits += is_digit(field.bytes[i]);
        special |= (field.bytes[i] == '"') | is_break(field.bytes[i]);
    }
    if (!special && !commas)
        return put_bytes(out, field);
    bool plain_decimal = digits && digits + 1 + (field.bytes[0] == '-') == field.length;
    if (commas == 1 && block->file->dialect.point == ',' &&
        (plain_decimal || number_read(field, ',', &(double){0})))
        return put_with_point(out, field);
    return put_quoted(out, field);
}

bool run_is_verbatim(const Block *block, ColumnRun run)
{
    const size_t *field_of = block->file->field_of;
    for (size_t column = run.first + 1; column < run.end; column++)
        if (field_of[column] != field_of[column - 1] + 1)
            return false;
    return block->verbatim;
}
