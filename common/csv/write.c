#include "csv/write.h"

#include "base/memory.h"
#include "csv/numbers.h"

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

void buffer_put_name_cell(Buffer *out, Text name, Text unit)
{
    char *whole = name_with_unit(name, unit);
    buffer_put_cell(out, text_of(whole));
    free(whole);
}

void buffer_put_number_cell(Buffer *out, double value)
{
    buffer_put_number(out, value);
    buffer_put_char(out, ',');
}

// The bytes that matter in a field, 16 at a time.
typedef struct {
    bool quotes_or_breaks, other; // other than digits, commas and a leading minus
    size_t commas;
} FieldBytes;

static inline bool any_of(ByteVector found)
{
    uint64_t halves[2];
    memcpy(halves, &found, sizeof halves);
    return halves[0] | halves[1];
}

static inline FieldBytes classify_bytes(Text field)
{
    const ByteVector places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    FieldBytes found = {0};
    for (size_t done = 0; done < field.length; done += 16) {
        ByteVector bytes, own = places < (signed char)smaller(field.length - done, 16);
        memcpy(&bytes, field.bytes + done, 16);
        ByteVector commas = own & (bytes == ','),
                   sign = (bytes == '-') & (places == (signed char)(done ? -1 : 0));
        uint64_t ones[2];
        found.quotes_or_breaks |=
            any_of(own & ((bytes == '"') | (bytes == '\n') | (bytes == '\r')));
        found.other |= any_of(own & ~(commas | sign | ((bytes >= '0') & (bytes <= '9'))));
        // Each comma becomes a byte of 1, and the product adds the bytes up in its highest.
        commas &= 1;
        memcpy(ones, &commas, sizeof ones);
        found.commas += (ones[0] + ones[1]) * 0x0101010101010101 >> 56;
    }
    return found;
}

char *put_delicate_field(char *out, const Block *block, Text field)
{
    FieldBytes found = classify_bytes(field);
    if (!found.quotes_or_breaks && !found.commas && !is_padded(field))
        return put_bytes(out, field);
    if (found.commas == 1 && block->file->dialect.point == ',' &&
        ((!found.other && field.length > 2) || number_read(field, ',', &(double){0})))
        return put_with_point(out, field);
    return put_quoted(out, field);
}

bool run_is_verbatim(const Block *block, ColumnRun run)
{
    const size_t *field_of = block->file->field_of;
    for (size_t column = run.first + 1; column < run.end; column++)
        if (field_of[column] != field_of[column - 1] + 1)
            return false;
    return block->verbatim && !block->file->respelt_columns;
}

void block_check_passable(Block *block)
{
    const Dialect *dialect = &block->file->dialect;
    if (dialect->separator == ',' && dialect->point == '.')
        return;
    if (!block_has_points(block))
        return;
    for (size_t column = 0; column < dialect->width; column++)
        if (block_column(block, column)->doubts_points)
            block_refuse_doubtful_points(block, column);
}

char *put_run_respelling(char *out, const Block *block, size_t row, ColumnRun run)
{
    for (size_t column = run.first; column < run.end; column++) {
        const Column *own = block_column(block, column);
        Text field = block_field(block, row, column);
        char *end = NULL;
        if (column_is_respelt(own))
            end = own->style->respell(own, field, block->file->dialect.point, out);
        out = end ? end : put_block_field(out, block, field);
        *out++ = ',';
    }
    return out;
}
